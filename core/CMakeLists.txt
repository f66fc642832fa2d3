find_package(fmt 9 REQUIRED)
find_package(simdjson REQUIRED)
find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)

add_library(lanescope-core STATIC
  analysis/call_sites.cpp
  analysis/counts.cpp
  analysis/descriptions.cpp
  analysis/kernel_filter.cpp
  analysis/lines.cpp
  analysis/notices.cpp
  analysis/number_columns.cpp
  binary/cubin.cpp
  binary/elf_file.cpp
  binary/flow_graph.cpp
  binary/instruction.cpp
  binary/line_table.cpp
  binary/listing.cpp
  binary/opcodes.cpp
  causes/causes.cpp
  causes/counted_graph.cpp
  causes/explanation.cpp
  causes/idle_flow.cpp
  causes/launches.cpp
  causes/memory.cpp
  causes/origins.cpp
  causes/split_kinds.cpp
  causes/words.cpp
  compare/comparison.cpp
  compare/comparison_words.cpp
  compare/gate.cpp
  compare/line_pairs.cpp
  compare/measures.cpp
  findings/finding_words.cpp
  findings/findings.cpp
  findings/survey.cpp
  import/cubin_match.cpp
  import/importer.cpp
  import/ncu_csv.cpp
  import/ncu_launches.cpp
  import/ncu_report.cpp
  import/page_translator.cpp
  import/source_search.cpp
  launch/budget.cpp
  launch/launch_words.cpp
  launch/occupancy.cpp
  merge/merge.cpp
  profile/kernel_entry.cpp
  profile/limits.cpp
  profile/local_sources.cpp
  profile/profile_file.cpp
  profile/source_text.cpp
  profile/zip_archive.cpp
  record/binaries.cpp
  record/driver.cpp
  record/empty_run.cpp
  record/events.cpp
  record/output_name.cpp
  record/profile_builder.cpp
  record/program_check.cpp
  record/progress.cpp
  record/recorder.cpp
  record/second_run.cpp
  record/source_snapshots.cpp
  record/spool_reader.cpp
  record/supervisor.cpp
  record/system_check.cpp
  record/toolkit.cpp
  remote/client.cpp
  remote/protocol.cpp
  remote/server.cpp
  remote/ssh.cpp
  report/csv_report.cpp
  report/diff_report.cpp
  report/json_findings.cpp
  report/json_launch.cpp
  report/json_report.cpp
  report/text_findings.cpp
  report/text_report.cpp
  support/files.cpp
  support/processes.cpp
  support/text.cpp)
target_compile_definitions(lanescope-core PUBLIC LANESCOPE_VERSION="${PROJECT_VERSION}")
target_include_directories(lanescope-core SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
target_link_libraries(lanescope-core
  PUBLIC lanescope-common lanescope-spool fmt::fmt Threads::Threads
  PRIVATE PkgConfig::libelf PkgConfig::libzip simdjson::simdjson ${CMAKE_DL_LIBS})
