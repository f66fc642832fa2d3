find_package(fmt 9 REQUIRED)
find_package(simdjson REQUIRED)
find_library(EDLIB_LIBRARY libedlib.a REQUIRED)
find_library(IBERTY_LIBRARY iberty REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)

add_library(lanescope-core STATIC)
compile_in_batches(lanescope-core)
add_folder(lanescope-core core/support USES common
  SOURCES files.cpp processes.cpp text.cpp)
add_folder(lanescope-core core/profile USES core/support cupti_collector/spool
  SOURCES kernel_entry.cpp limits.cpp local_sources.cpp profile_file.cpp source_text.cpp zip_archive.cpp)
add_folder(lanescope-core core/binary USES core/profile
  SOURCES cubin.cpp elf_file.cpp flow_graph.cpp instruction.cpp line_table.cpp listing.cpp opcodes.cpp)
add_folder(lanescope-core core/analysis USES core/binary
  SOURCES call_sites.cpp counts.cpp descriptions.cpp kernel_filter.cpp lines.cpp notices.cpp number_columns.cpp)
add_folder(lanescope-core core/launch USES core/analysis
  SOURCES budget.cpp launch_words.cpp occupancy.cpp)
add_folder(lanescope-core core/causes USES core/launch
  SOURCES causes.cpp counted_graph.cpp explanation.cpp idle_flow.cpp launches.cpp memory.cpp origins.cpp
          split_kinds.cpp words.cpp)
add_folder(lanescope-core core/findings USES core/causes
  SOURCES finding_words.cpp findings.cpp survey.cpp)
add_folder(lanescope-core core/compare USES core/findings
  SOURCES common_lines.cpp comparison.cpp comparison_words.cpp gate.cpp line_pairs.cpp measures.cpp)
add_folder(lanescope-core core/report USES core/compare
  SOURCES csv_report.cpp diff_report.cpp json_findings.cpp json_launch.cpp json_report.cpp sources_report.cpp
          text_findings.cpp text_report.cpp)
add_folder(lanescope-core core/record USES core/analysis
  SOURCES binaries.cpp driver.cpp empty_run.cpp events.cpp output_name.cpp profile_builder.cpp program_check.cpp
          progress.cpp recorder.cpp second_run.cpp source_snapshots.cpp spool_reader.cpp supervisor.cpp
          system_check.cpp toolkit.cpp)
add_folder(lanescope-core core/remote USES core/record
  SOURCES client.cpp protocol.cpp server.cpp ssh.cpp)
add_folder(lanescope-core core/import USES core/record
  SOURCES cubin_match.cpp importer.cpp ncu_csv.cpp ncu_launches.cpp ncu_report.cpp page_translator.cpp
          source_search.cpp)
add_folder(lanescope-core core/merge USES core/import
  SOURCES merge.cpp)

target_compile_definitions(lanescope-core PUBLIC LANESCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(lanescope-core
  PUBLIC lanescope-common lanescope-spool fmt::fmt Threads::Threads
  PRIVATE PkgConfig::libelf PkgConfig::libzip simdjson::simdjson ${EDLIB_LIBRARY} ${IBERTY_LIBRARY} ${CMAKE_DL_LIBS})
