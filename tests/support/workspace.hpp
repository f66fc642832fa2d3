#pragma once

#include <gmock/gmock.h>

#include "core/support/processes.hpp"
#include "tests/support/recordings.hpp"

namespace lanescope::test {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::ThrowsMessage;

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

// A test with an empty working folder, an empty TMPDIR, and `lanescope` on PATH. All is undone afterwards.
class Workspace : public testing::Test {
 protected:
  Workspace();
  ~Workspace() override;

  void set_variable(const std::string& name, const std::string& value);
  [[nodiscard]] Outcome shell(const std::string& command) const;
  static void write_script(const fs::path& path, const std::string& commands);
  [[nodiscard]] bool temporary_folder_is_empty() const { return fs::is_empty(root_.path() / "tmp"); }

  // Lets `lanescope record` run without a GPU. The driver is a stand-in, nvdisasm prints a saved listing, and the
  // program ./replay puts a saved spool where the collector would have written it.
  void fake_the_gpu();

  // Call it last. The host "gpu" is then this machine, with ./home as its home. False if there is no sshd.
  bool offer_ssh_host();

  // The command that runs nvcc with a host compiler that it accepts.
  static std::string nvcc();
  [[nodiscard]] bool has_nvcc() const;
  [[nodiscard]] bool has_gpu() const;
  // Builds ./program with nvcc.
  void compile(const fs::path& source, const std::string& options = "-O3 -lineinfo") const;

 private:
  TemporaryFolder root_;
  fs::path original_folder_ = fs::current_path();
  std::map<std::string, std::optional<std::string>> original_variables_;
};

#define SKIP_WITHOUT_GPU() \
  if (!has_gpu()) GTEST_SKIP() << "This test needs a GPU that can record, and nvcc."

}  // namespace lanescope::test
