#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>

#include "core/machine_code/cubin.hpp"
#include "core/machine_code/polling.hpp"
#include "cupti_collector/driver/imports.hpp"
#include "cupti_collector/saving/spool_writer.hpp"

namespace lanescope::collector {

// What the driver says about code and contexts. It says so while it holds locks of its own, so this class calls neither
// the driver nor CUPTI, and has a lock that nothing else waits under.
class Modules {
 public:
  // Of all modules that have had a kernel of one name: the driver does not say which of them a launch is from.
  struct KernelTraits {
    bool may_share_functions = false;
    bool is_fragile = false;
    bool reads_constants = false;
    Waiting waiting;
    std::uint64_t unloads = 0;
    std::set<std::string> children;
  };

  struct Cubin {
    CubinId id = 0;
    std::string bytes;
    SpoolWriter::SourceCopies sources;
  };

  // A module's cubin, which is kept so that its kernels can be rewritten.
  class Image {
   public:
    Image(std::string_view bytes, std::uint32_t module) : bytes_(bytes), module_(module) {}
    // Only a holder of an Idle calls it. Throws if the cubin is damaged.
    const lanescope::Cubin& cubin() { return parsed_ ? *parsed_ : parsed_.emplace(bytes_); }

   private:
    friend Modules;
    std::string bytes_;
    std::uint32_t module_;
    std::optional<lanescope::Cubin> parsed_;
  };

  // While one exists, the modules that its thread loads are not the program's.
  struct OwnLoad {
    OwnLoad();
    OwnLoad(const OwnLoad&) = delete;
    OwnLoad& operator=(const OwnLoad&) = delete;
    ~OwnLoad();
    // That of the last module that this thread has loaded so.
    [[nodiscard]] static CubinId cubin();
  };

  Modules(SpoolWriter& writer, bool keeps_images) : writer_(writer), keeps_images_(keeps_images) {}

  void on_resource_event(CUpti_CallbackId event, const CUpti_ResourceData& data);

  [[nodiscard]] std::size_t bytes_ever_loaded(CUcontext context) const;
  [[nodiscard]] std::uint64_t unloads() const { return unloads_; }
  [[nodiscard]] KernelTraits traits_of(std::string_view symbol) const;

  // That of the kernel which this thread has last launched, patched.
  [[nodiscard]] static std::uint32_t last_module_launched();
  // That of a kernel that has run patched. None if the module is not known, and several that have run could be it.
  [[nodiscard]] std::optional<CubinId> cubin_of(std::string_view symbol, std::optional<std::uint32_t> module_id) const;

  // The driver does not say which handle a module gets. But if a call has loaded just one, and returns a handle, it is
  // that one's. These two go around such a call.
  static void before_load();
  void after_load(CUcontext context, CUmodule handle);
  void after_load(CUcontext context, CUfunction function);
  // Null if it is not known which cubin that is.
  [[nodiscard]] std::shared_ptr<Image> image_of(CUmodule handle, std::string_view symbol) const;
  [[nodiscard]] std::vector<CUmodule> latest_handles(CUcontext context) const;
  // Has it saved with the counts.
  CubinId note_run(const Image& image);

  // Each returns what is new since the last call.
  std::vector<Cubin> take_cubins_that_ran();
  std::vector<CUcontext> take_destroyed_contexts();

 private:
  using NameHash = std::size_t;  // a framework's names take megabytes

  struct Module {
    std::vector<NameHash> kernels;
    SpoolWriter::SourceCopies sources;
    std::optional<CubinId> cubin;  // once it has run
    int loads = 0;                 // contexts share a module's number
    std::shared_ptr<Image> image;
    bool is_own = false;
  };

  struct Handle {
    CUcontext context;
    CUmodule handle;
    std::optional<std::uint32_t> module;
  };

  void add(const CUpti_ModuleResourceData& loaded);
  void remove(std::uint32_t id);
  CubinId note_run(Module& module, std::string_view bytes);

  SpoolWriter& writer_;
  bool keeps_images_;
  mutable std::mutex mutex_;
  std::size_t image_bytes_ = 0;
  std::vector<Handle> handles_;  // the latest comes last
  std::map<CUcontext, std::size_t> loaded_bytes_;
  std::atomic<std::uint64_t> unloads_ = 0;
  std::unordered_map<NameHash, KernelTraits> traits_;
  std::map<std::uint32_t, Module> modules_;
  std::vector<Cubin> cubins_that_ran_;
  std::vector<CUcontext> destroyed_contexts_;
};

}  // namespace lanescope::collector
