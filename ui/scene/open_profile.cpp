#include "ui/scene/open_profile.hpp"

#include <QResource>

#include "core/import/importer.hpp"

namespace lanescope::ui {

OpenProfile::OpenProfile(Profile loaded, const PathMappings& mappings, const std::string& kernel_pattern)
    : profile(std::move(loaded)),
      local_sources(add_local_sources(profile, mappings)),
      survey(profile, kernel_pattern) {}

Profile OpenProfile::as_stored() const {
  Profile stored = profile;
  for (const auto& [file, path] : local_sources) stored.sources[file].bytes.reset();
  return stored;
}

std::shared_ptr<const OpenProfile> open_profile(const fs::path& path, const PathMappings& mappings) {
  if (is_example(path))
    return std::make_shared<OpenProfile>(decode_profile(QResource(path.c_str()).uncompressedData().toStdString(), path),
                                         mappings);
  if (is_imported(path)) return std::make_shared<OpenProfile>(import_profile({path}), mappings);
  const std::string bytes = read_profile_file(path);
  auto opened = std::make_shared<OpenProfile>(decode_profile(bytes, path), mappings);
  opened->fingerprint = fingerprint_of(bytes);
  return opened;
}

std::vector<Example> examples() {
  return {
      {"Sparse matrix times vector", "One long row keeps a whole warp waiting", ":/lanescope/examples/spmv.lanescope"},
      {"Reduction", "Threads that are predicated off, before and after a fix",
       ":/lanescope/examples/reduction.lanescope"},
      {"Mandelbrot", "Neighbouring pixels leave a loop at different times",
       ":/lanescope/examples/mandelbrot.lanescope"},
      {"Transpose", "Scattered stores, then a bank conflict, then neither", ":/lanescope/examples/transpose.lanescope"},
      {"Polynomial", "Constant cache misses make instructions issue again",
       ":/lanescope/examples/polynomial.lanescope"},
      {"Blur", "A large tile leaves room for few warps", ":/lanescope/examples/blur.lanescope"},
  };
}

}  // namespace lanescope::ui
