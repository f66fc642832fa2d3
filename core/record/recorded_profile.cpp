#include "core/record/recorded_profile.hpp"

#include "core/machine_code/section_lines.hpp"
#include "core/model/profile_builder.hpp"
#include "core/sources/snapshot.hpp"

namespace lanescope {

Profile recorded_profile(const Spool& spool, const Binaries& binaries, const fs::path& sources_under) {
  ProfileBuilder builder;
  std::map<std::pair<CubinId, std::size_t>, std::uint32_t> source_indices;
  const Binary no_binary;
  for (const KernelSums& sums : spool.sum.kernels) {
    const auto found = sums.cubin ? binaries.by_id.find(*sums.cubin) : binaries.by_id.end();
    const Binary& binary = found == binaries.by_id.end() ? no_binary : found->second;
    const auto source_of = [&](std::size_t file) {
      const auto [index, is_new] = source_indices.try_emplace({binary.id, file});
      if (!is_new) return index->second;
      const CompiledFile& compiled = binary.lines.files[file];
      const fs::path copy = binary.folder / spool::source_file(binary.id, file);
      return index->second = add_snapshot(builder, snapshot_of(compiled, copy, sources_under), compiled, binary.id);
    };
    const auto describe = [&](const std::string& symbol, CodeBuilder& code) {
      const Cubin::Section* section = binary.cubin ? binary.cubin->find(symbol) : nullptr;
      CodeBuilder::Section described;
      if (section != nullptr) described = describe_section(*section, binary.lines, source_of, code);
      if (const auto sass = binary.listing.find(symbol); sass != binary.listing.end()) described.sass = sass->second;
      return described;
    };

    const spool::MeasuredDevice& device = spool.sum.devices.at(sums.device);
    Kernel kernel = kernel_with_code(sums, device.collected, describe);
    kernel.device = builder.add_device(device.device, sums.device);
    kernel.debug_build = binary.cubin && binary.cubin->is_debug_build();
    builder.add_kernel(std::move(kernel));
  }
  Run run{.partial = !spool.sum.complete, .problems = spool.sum.problems};
  std::ranges::copy(binaries.problems, std::back_inserter(run.problems));
  return builder.finish(std::move(run));
}

}  // namespace lanescope
