# The ccc command. It builds within the library's project, or by itself against an installed ccc.
cmake_minimum_required(VERSION 3.25)
project(ccc_cli LANGUAGES CXX C)
set(CMAKE_CXX_EXTENSIONS OFF)

if(NOT TARGET ccc::ccc)
  find_package(ccc REQUIRED)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/Dependencies.cmake)
ccc_require_cli11()
ccc_require_fast_float()
ccc_require_zlib()
find_package(Iconv REQUIRED)
option(CCC_WITH_MPI "Split work over MPI ranks, if MPI is installed" ON)
if(CCC_WITH_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()

add_library(ccc_reader STATIC input/bytes.cpp input/cells.cpp input/delimited.cpp input/layout.cpp input/lists.cpp
                              input/npy.cpp input/plain_row.cpp input/records.cpp input/sheet.cpp input/source.cpp
                              input/table.cpp)
target_compile_features(ccc_reader PUBLIC cxx_std_20)
target_include_directories(ccc_reader PUBLIC .)
target_link_libraries(ccc_reader PUBLIC FastFloat::fast_float ZLIB::ZLIB PRIVATE Iconv::Iconv)

add_executable(ccc_cli main.cpp arguments.cpp cluster.cpp commands.cpp inputs.cpp output/correlations.cpp
                       output/file.cpp output/format.cpp output/progress_bar.cpp)
set_target_properties(ccc_cli PROPERTIES OUTPUT_NAME ccc)
target_link_libraries(ccc_cli PRIVATE ccc_reader ccc::compiled CLI11::CLI11)
if(CCC_WITH_MPI AND MPI_C_FOUND)
  target_link_libraries(ccc_cli PRIVATE MPI::MPI_C)
  target_compile_definitions(ccc_cli PRIVATE CCC_HAS_MPI OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  set_target_properties(ccc_cli PROPERTIES CCC_MPIEXEC ${MPIEXEC_EXECUTABLE})
endif()
# A shared Kokkos lies where it was linked from, or is installed along with the command.
include(GNUInstallDirs)
set(origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
set_target_properties(ccc_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
                                         INSTALL_RPATH ${origin}/../${CMAKE_INSTALL_LIBDIR}/ccc/kokkos/lib)
install(TARGETS ccc_cli)
