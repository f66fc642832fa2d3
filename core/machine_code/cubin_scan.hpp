// What the collector has to know about a module before its kernels run.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/machine_code/polling.hpp"
#include "core/machine_code/word.hpp"

namespace lanescope {

struct CubinScan {
  struct Kernel {
    std::string_view symbol;
    Waiting waiting;
    std::vector<std::string_view> children;  // the kernels that it may launch from the device, and that those may
    bool is_fragile = false;                 // its result depends on a reconvergence that CUPTI's patch can prevent
    bool reads_constants = false;            // __constant__ variables
  };

  std::vector<Kernel> kernels;
  bool has_shared_functions = false;  // that several kernels may call, as with -rdc or -G
  std::vector<std::string> sources;   // in the order of the line table
};

constexpr std::string_view user_constants = ".nv.constant3";  // the section of a module's __constant__ variables
bool may_read_user_constants(Word word);

// It points into the bytes. Of a cubin that is damaged, it holds what could be read.
CubinScan scan_cubin(std::string_view bytes);

}  // namespace lanescope
