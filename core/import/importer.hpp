// Makes profiles of what users have from Nsight Compute.
#pragma once

#include "core/profile/profile.hpp"
#include "core/support/files.hpp"

namespace lanescope {

struct ImportRequest {
  fs::path file;  // an .ncu-rep, or the CSV of its source page
  fs::path cubin;
  fs::path source_folder;
};

// Both throw with cause and remedy.
Profile import_profile(const ImportRequest& request);
// Loads a profile, or imports a file that is named like one of Nsight Compute's.
Profile load_or_import(const fs::path& file);

}  // namespace lanescope
