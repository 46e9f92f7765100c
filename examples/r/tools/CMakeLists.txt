cmake_minimum_required(VERSION 3.25)
project(ccckokkos LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# In a checkout ccc holds links, and in a source package the files themselves.
add_subdirectory(ccc EXCLUDE_FROM_ALL)
add_subdirectory(ccc/examples/engine engine)

add_library(ccckokkos MODULE ../src/binding.cpp)
target_include_directories(ccckokkos SYSTEM PRIVATE ${R_INCLUDE_DIR} ${CPP11_INCLUDE_DIR})
target_link_libraries(ccckokkos PRIVATE ccc_engine)
target_link_options(ccckokkos PRIVATE $<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>)
set_target_properties(ccckokkos PROPERTIES PREFIX "" SUFFIX .so)
