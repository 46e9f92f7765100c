ccc_require_benchmark()

add_executable(ccc_bench main.cpp counters.cpp labelings.cpp coefficients.cpp product.cpp significance.cpp
                         whole_jobs.cpp)
target_link_libraries(ccc_bench PRIVATE ccc::compiled benchmark::benchmark)
set_target_properties(ccc_bench PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(ccc_bench PRIVATE CCC_COMPILER="${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}")

option(CCC_BENCH_PAPI "Read hardware counters through PAPI, if it is installed" ON)
find_path(PAPI_INCLUDE_DIR papi.h)
find_library(PAPI_LIBRARY papi)
if(CCC_BENCH_PAPI AND PAPI_INCLUDE_DIR AND PAPI_LIBRARY)
  target_compile_definitions(ccc_bench PRIVATE CCC_HAS_PAPI)
  target_include_directories(ccc_bench SYSTEM PRIVATE ${PAPI_INCLUDE_DIR})
  target_link_libraries(ccc_bench PRIVATE ${PAPI_LIBRARY})
endif()

add_library(ccc_trace MODULE trace_tool.cpp)
target_compile_features(ccc_trace PRIVATE cxx_std_20)
set_target_properties(ccc_trace PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Not built by default: compile_time.py times them.
foreach(source compile/kokkos_only.cpp ${PROJECT_SOURCE_DIR}/examples/quickstart.cpp compile/scratch_tag.cpp
               compile/one_p_value.cpp compile/whole_api.cpp)
  cmake_path(GET source STEM name)
  add_library(ccc_compile_${name} OBJECT EXCLUDE_FROM_ALL ${source})
  target_link_libraries(ccc_compile_${name} PRIVATE ccc::ccc)
endforeach()
add_library(ccc_compile_quickstart_compiled OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/quickstart.cpp)
target_link_libraries(ccc_compile_quickstart_compiled PRIVATE ccc::ccc)
target_compile_definitions(ccc_compile_quickstart_compiled PRIVATE CCC_USE_COMPILED)
