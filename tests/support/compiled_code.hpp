#pragma once

#include <format>

#include "core/machine_code/cubin.hpp"
#include "core/sass/listing.hpp"
#include "core/support/cuda_tools.hpp"
#include "core/support/processes.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {

// A test of the machine code for one architecture, such as 90 for sm_90.
class CompiledCode : public Workspace, public testing::WithParamInterface<unsigned> {
 protected:
  void SetUp() override {
    const std::optional<fs::path> found = find_tool("nvdisasm", "LANESCOPE_NVDISASM");
    if (!has_nvcc() || !found) GTEST_SKIP() << "This test needs nvcc and nvdisasm.";
    if (!shell("nvcc --list-gpu-code").out.contains(std::format("sm_{}", GetParam())))
      GTEST_SKIP() << "This nvcc does not know that architecture.";
    nvdisasm_ = *found;
  }

  // It leaves the result in original.cubin too.
  std::string compiled(const std::string& source, const std::string& options = "") {
    replace_file("source.cu", source);
    const Outcome built =
        shell(std::format("{} -w -O3 -cubin -arch=sm_{} {} source.cu -o original.cubin", nvcc(), GetParam(), options));
    EXPECT_EQ(built.status, 0) << built.err;
    return read_file("original.cubin");
  }

  // Without nvdisasm's analysis of the flow, and so without the targets of indirect branches.
  Listing disassembled(const fs::path& cubin) { return parse_listing(output_of({nvdisasm_, "-c", "-ndf", cubin})); }

  // With their code, and no counts.
  std::map<std::string, Kernel> kernels_in(const std::string& source) {
    const std::string bytes = compiled(source);
    const Cubin cubin(bytes);
    std::map<std::string, Kernel> kernels;
    for (auto& [symbol, sass] : parse_listing(output_of({nvdisasm_, "-c", "original.cubin"}))) {
      Code& code = kernels[symbol].code = {.sass = std::move(sass), .functions = cubin.find(symbol)->functions};
      while (code.size() < code.sass.size()) code.offsets.push_back(code.size() * instruction_bytes);
      code.location.assign(code.size(), no_location);
    }
    return kernels;
  }

  fs::path nvdisasm_;
};

}  // namespace lanescope::test
