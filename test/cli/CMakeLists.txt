add_executable(ccc_cli_tests main.cpp reader.cpp command.cpp files.cpp ranks.cpp tool_outputs.cpp sparse_files.cpp
                             analyses.cpp layouts.cpp names.cpp memory.cpp)
target_link_libraries(ccc_cli_tests PRIVATE ccc_reader doctest_runner)
set_target_properties(ccc_cli_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(ccc_cli_tests PRIVATE -O0)
add_dependencies(ccc_cli_tests ccc_cli)

set(environment CCC=$<TARGET_FILE:ccc_cli> DATA=${PROJECT_SOURCE_DIR}/examples/data EXPECTED=${PROJECT_SOURCE_DIR}/test/data
                DOCS=${PROJECT_SOURCE_DIR}/docs)
set(suites reader command files tool_outputs sparse_files analyses layouts names)
if(LINUX AND NOT CMAKE_BUILD_TYPE STREQUAL "Sanitize" AND NOT Kokkos_DEVICES MATCHES "CUDA|HIP")
  list(APPEND suites memory)
endif()
get_target_property(launcher ccc_cli CCC_MPIEXEC)
if(launcher)
  list(APPEND suites ranks)
  # Open MPI needs leave to run as root and on more ranks than cores.
  list(APPEND environment MPIEXEC=${launcher} OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
       OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
endif()
foreach(suite IN LISTS suites)
  add_test(NAME cli_${suite} COMMAND ccc_cli_tests --source-file=*/${suite}.cpp)
  set_tests_properties(cli_${suite} PROPERTIES ENVIRONMENT "${environment}" FAIL_REGULAR_EXPRESSION "test cases: +0 " TIMEOUT 600)
endforeach()

# Not built by default. docs/development.md says how to run it.
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  add_executable(ccc_fuzz_reader EXCLUDE_FROM_ALL fuzz_reader.cpp)
  target_link_libraries(ccc_fuzz_reader PRIVATE ccc_reader -fsanitize=fuzzer)
endif()
