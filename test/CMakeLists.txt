ccc_require_doctest()
# As C++17, since Debian's hipcc crashes on it in C++20.
add_library(doctest_runner STATIC doctest_runner.cpp)
target_link_libraries(doctest_runner PUBLIC doctest::doctest)
set_target_properties(doctest_runner PROPERTIES CXX_STANDARD 17)

set(suites known_answers real_data coefficients partitions labelings errors significance statistics selection budgets
           host_memory tools scratch_tags device sparse sequential closed_form bounds groups adjustment differences
           product depth shapes)
list(TRANSFORM suites APPEND .cpp OUTPUT_VARIABLE sources)
add_executable(ccc_tests main.cpp oracle.cpp ${sources})
target_link_libraries(ccc_tests PRIVATE ccc::compiled doctest_runner)
target_compile_definitions(ccc_compiled PUBLIC CCC_FOR_TWO_SPACES)
target_compile_definitions(ccc_compiled_paths PRIVATE CCC_FOR_TWO_SPACES)
target_compile_definitions(ccc_tests PRIVATE CCC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# In a few translation units Kokkos's headers are read a few times.
set_target_properties(ccc_tests PROPERTIES UNITY_BUILD ON)
set_source_files_properties(main.cpp oracle.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The sanitizers make optimising slow, so it is spent on the code in which the tests run longest.
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  target_compile_options(ccc_compiled PRIVATE -O1)
  target_compile_options(ccc_compiled_paths PRIVATE -O2)
  set_source_files_properties(oracle.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()

foreach(suite IN LISTS suites)
  add_test(NAME ${suite} COMMAND ccc_tests --source-file=*/${suite}.cpp)
  set_tests_properties(${suite} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 " ENVIRONMENT OMP_PROC_BIND=false)
endforeach()

# Enough to show that another processor gives the same bits, and few enough for an emulator.
set_tests_properties(known_answers real_data coefficients partitions labelings significance PROPERTIES LABELS core)

if(TARGET ccc_cli)
  add_subdirectory(cli)
endif()

add_subdirectory(headers)
