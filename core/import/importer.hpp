// Makes profiles of what users have from Nsight Compute.
#pragma once

#include "core/model/profile.hpp"
#include "core/support/files.hpp"

namespace lanescope {

struct ImportRequest {
  fs::path file;  // an .ncu-rep, or the CSV of its source page
  fs::path cubin;
  fs::path source_folder;
};

// Whether it is named like a file of Nsight Compute.
bool is_imported(const fs::path& file);

// Both throw with cause and remedy.
Profile import_profile(const ImportRequest& request);
Profile load_or_import(const fs::path& file);

}  // namespace lanescope
