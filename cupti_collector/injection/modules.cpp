#include "cupti_collector/injection/modules.hpp"

#include <elf.h>

#include <cstring>
#include <utility>

namespace lanescope::collector {
namespace {

constexpr unsigned char symbol_is_kernel = 0x10;  // STO_CUDA_ENTRY

// libelf is not to be forced into the user's process for the sake of one table.
template <typename Record>
Record record_at(std::string_view cubin, std::size_t offset) {
  Record record{};
  if (offset + sizeof record <= cubin.size()) std::memcpy(&record, cubin.data() + offset, sizeof record);
  return record;
}

// The cubin's kernels, if it also has a function that is not a part of one. Such parts have names that start with $.
std::vector<std::string> kernels_that_may_share(std::string_view cubin) {
  const auto header = record_at<Elf64_Ehdr>(cubin, 0);
  const auto section = [&](std::size_t index) {
    return record_at<Elf64_Shdr>(cubin, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const std::size_t sections = header.e_shnum != 0 ? header.e_shnum : section(0).sh_size;

  std::vector<const char*> kernels;
  bool shared = false;
  for (std::size_t index = 0; index < sections; ++index) {
    const Elf64_Shdr table = section(index);
    if (table.sh_type != SHT_SYMTAB) continue;
    const std::size_t names = section(table.sh_link).sh_offset;
    for (std::size_t at = 0; at < table.sh_size; at += sizeof(Elf64_Sym)) {
      const auto symbol = record_at<Elf64_Sym>(cubin, table.sh_offset + at);
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF) continue;
      const char* name = &cubin.at(names + symbol.st_name);
      if ((symbol.st_other & symbol_is_kernel) != 0) {
        kernels.push_back(name);
      } else if (name[0] != '$') {
        shared = true;
      }
    }
  }
  return shared ? std::vector<std::string>(kernels.begin(), kernels.end()) : std::vector<std::string>();
}

}  // namespace

void Modules::on_resource_event(CUpti_CallbackId event, const CUpti_ResourceData& data) {
  const auto* module = static_cast<const CUpti_ModuleResourceData*>(data.resourceDescriptor);
  const std::scoped_lock lock(mutex_);
  switch (event) {
    case CUPTI_CBID_RESOURCE_MODULE_LOADED:
      loaded_bytes_[data.context] += module->cubinSize;
      for (std::string& kernel : kernels_that_may_share({module->pCubin, module->cubinSize})) {
        kernels_with_shared_functions_.insert(std::move(kernel));
      }
      break;
    case CUPTI_CBID_RESOURCE_MODULE_PROFILED:  // comes with each measured launch
      if (modules_that_ran_.insert(module->moduleId).second) {
        cubins_that_ran_.emplace_back(module->pCubin, module->cubinSize);
      }
      break;
    case CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING:
      modules_that_ran_.erase(module->moduleId);
      ++unloads_;
      break;
    case CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING:
      loaded_bytes_.erase(data.context);
      destroyed_contexts_.push_back(data.context);
      break;
    default:
      break;
  }
}

std::size_t Modules::bytes_ever_loaded(CUcontext context) const {
  const std::scoped_lock lock(mutex_);
  const auto found = loaded_bytes_.find(context);
  return found == loaded_bytes_.end() ? 0 : found->second;
}

std::uint64_t Modules::unloads() const {
  const std::scoped_lock lock(mutex_);
  return unloads_;
}

bool Modules::has_shared_functions(const std::string& kernel) const {
  const std::scoped_lock lock(mutex_);
  return kernels_with_shared_functions_.contains(kernel);
}

std::vector<std::string> Modules::take_cubins_that_ran() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(cubins_that_ran_, {});
}

std::vector<CUcontext> Modules::take_destroyed_contexts() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(destroyed_contexts_, {});
}

}  // namespace lanescope::collector
