#include "tests/bench/synthetic_profile.hpp"

#include <format>
#include <random>

#include "ui/scene/open_profile.hpp"

namespace lanescope::test {

Profile synthetic_profile(SyntheticSize size) {
  Profile profile = ui::open_profile(ui::examples().front().path)->profile;
  const Kernel model = profile.kernels.front();
  const std::uint32_t lines = (size.instructions + 3) / 4;
  const std::string part = profile.sources[0].bytes.value();
  std::string text = part;
  for (auto each = std::ranges::count(part, '\n'), have = each; std::cmp_less_equal(have, lines / size.files);
       have += each)
    text += part;
  profile.sources.clear();
  for (std::uint32_t file = 0; file < size.files; ++file)
    profile.sources.push_back({std::format("/project/part{}/kernels.cuh", file), text});

  std::mt19937 random(1);
  profile.kernels.clear();
  for (std::uint32_t k = 0; k < size.kernels; ++k) {
    Kernel& kernel = profile.kernels.emplace_back(Kernel{.symbol = std::format("_Z9syntheticILi{}EEvPf", k)});
    kernel.shapes.emplace_back().shape = model.shapes[0].shape;
    for (std::uint32_t line = 0; line < lines; ++line)
      kernel.code.locations.push_back({line % size.files, 1 + line / size.files});
    std::uint64_t scale = 1;
    for (std::uint32_t i = 0; i < size.instructions; ++i) {
      const std::size_t from = i % model.code.size();
      if (from == 0) scale = 1 + random() % 1000;
      kernel.code.offsets.push_back(i * instruction_bytes);
      kernel.code.sass.push_back(model.code.sass[from]);
      kernel.code.location.push_back(static_cast<std::int32_t>(i / 4));
      for (const MetricName& name : metrics)
        kernel.shapes[0].columns[name.metric].push_back(scale * model.shapes[0].columns[name.metric][from]);
    }
  }
  return profile;
}

}  // namespace lanescope::test
