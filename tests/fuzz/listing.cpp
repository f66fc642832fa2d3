// What nvdisasm prints, with synthetic counts.
#include "core/sass/listing.hpp"

#include "tests/fuzz/fuzzing.hpp"

void lanescope::test::fuzz(std::string_view bytes) {
  for (auto& [symbol, sass] : parse_listing(bytes)) {
    Kernel kernel;
    kernel.symbol = symbol;
    Columns& counts = kernel.shapes.emplace_back().columns;
    for (const std::string& instruction : sass) {
      kernel.code.offsets.push_back(kernel.code.size() * instruction_bytes);
      counts[Metric::warp_instructions].push_back(2);
      counts[Metric::thread_instructions].push_back(instruction.size() % 65);
    }
    kernel.code.location.assign(sass.size(), no_location);
    kernel.code.sass = std::move(sass);
    Profile profile;
    profile.devices.emplace_back();
    profile.kernels.push_back(std::move(kernel));
    use(profile);
  }
}
