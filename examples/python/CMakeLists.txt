cmake_minimum_required(VERSION 3.25)
project(ccc_kokkos LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
option(CCC_BUILD_CLI "Install the ccc command with the package" ON)
option(CCC_WITH_MPI "Link the command with MPI" OFF)
# In a checkout ccc_source holds links, and in a source distribution the files themselves.
add_subdirectory(ccc_source EXCLUDE_FROM_ALL)
if(NOT TARGET ccc_engine)
  add_subdirectory(ccc_source/examples/engine engine)
endif()

nanobind_add_module(_core src/module.cpp)
target_link_libraries(_core PRIVATE ccc_engine)
set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # for a shared Kokkos
install(TARGETS _core LIBRARY DESTINATION ccc_kokkos)
if(CCC_BUILD_CLI)
  add_dependencies(_core ccc_cli)
  install(TARGETS ccc_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
