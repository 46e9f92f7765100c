cmake_minimum_required(VERSION 3.25)
project(ccc_kokkos LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
add_subdirectory(../.. ccc EXCLUDE_FROM_ALL)

# Apart, so that nanobind never meets a GPU compiler and the kernels keep full optimisation.
add_library(engine STATIC src/engine.cpp)
target_link_libraries(engine PRIVATE ccc::compiled)
nanobind_add_module(_core src/module.cpp)
target_link_libraries(_core PRIVATE engine)
target_include_directories(_core PRIVATE ${ccc_SOURCE_DIR}/include) # for the exceptions, which need no Kokkos
set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # for a shared Kokkos
install(TARGETS _core LIBRARY DESTINATION ccc_kokkos)
