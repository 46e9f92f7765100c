# Tries an installed package apart from the real build, which an error in the package's own files would end.
cmake_minimum_required(VERSION 3.25)
project(probe LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(${PACKAGE} QUIET)
if(NOT ${PACKAGE}_FOUND)
  file(TOUCH ${CMAKE_BINARY_DIR}/absent)
elseif(PACKAGE STREQUAL "Kokkos")
  if(Kokkos_VERSION VERSION_LESS 3.4 OR (CCC_BACKEND AND NOT CCC_BACKEND IN_LIST Kokkos_DEVICES))
    message(FATAL_ERROR "Kokkos ${Kokkos_VERSION} in ${Kokkos_DIR} has the back ends ${Kokkos_DEVICES}, "
                        "and 3.4 or later is needed, with the back end '${CCC_BACKEND}' if that is set.")
  endif()
  file(WRITE ${CMAKE_BINARY_DIR}/probe.cpp "#include <Kokkos_Core.hpp>\nint main() { Kokkos::initialize(); }\n")
  add_executable(probe ${CMAKE_BINARY_DIR}/probe.cpp)
  target_link_libraries(probe PRIVATE Kokkos::kokkos)
endif()
