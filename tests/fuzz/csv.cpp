// Nsight Compute's source page.
#include "core/import/importer.hpp"
#include "tests/fuzz/fuzzing.hpp"

void lanescope::test::fuzz(std::string_view bytes) { use(import_profile({as_file(bytes, "page.csv")})); }
