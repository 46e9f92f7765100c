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
option(CCC_WITH_HDF5 "Read h5ad and 10x .h5 files" ON)
if(CCC_WITH_HDF5)
  ccc_want_hdf5()
endif()
option(CCC_WITH_LIBDEFLATE "Unpack gzipped files faster" ON)
if(CCC_WITH_LIBDEFLATE)
  ccc_want_libdeflate()
endif()
find_package(Iconv REQUIRED)
find_package(Threads REQUIRED)
option(CCC_WITH_MPI "Split work over MPI ranks, if MPI is installed" ON)
if(CCC_WITH_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()

if(NOT TARGET ccc_engine)
  add_subdirectory(../engine engine)
endif()

set(reader_files bytes cells column_roles delimited foreign formats gene_columns geo hdf5_formats id_columns known_names
                 layout matrix_market name_kinds name_list named_matrix no_matrix npy pair_list plain_row quantities
                 read_ahead reading records sheet source table table_maker)
list(TRANSFORM reader_files REPLACE ".+" "input/\\0.cpp")
add_library(ccc_reader STATIC ${reader_files})
target_include_directories(ccc_reader PUBLIC .)
target_link_libraries(ccc_reader PUBLIC ccc_study FastFloat::fast_float ZLIB::ZLIB Threads::Threads
                                 PRIVATE Iconv::Iconv)
if(TARGET ccc_hdf5)
  target_sources(ccc_reader PRIVATE input/h5ad.cpp input/hdf5.cpp input/hdf5_guard.cpp input/hdf5_matrix.cpp)
  target_link_libraries(ccc_reader PRIVATE ccc_hdf5 $<$<PLATFORM_ID:Linux>:rt>)
  target_compile_definitions(ccc_reader PUBLIC CCC_HAS_HDF5)
endif()
if(TARGET ccc_libdeflate)
  target_link_libraries(ccc_reader PRIVATE ccc_libdeflate)
  target_compile_definitions(ccc_reader PRIVATE CCC_HAS_LIBDEFLATE)
endif()

add_executable(ccc_cli main.cpp arguments.cpp cluster.cpp commands.cpp inputs.cpp matrix_command.cpp pairs_command.cpp
                       run.cpp second_table.cpp tables.cpp output/file.cpp output/format.cpp output/json.cpp
                       output/pair_graph.cpp output/pair_table.cpp output/progress_bar.cpp)
set_target_properties(ccc_cli PROPERTIES OUTPUT_NAME ccc)
# The standard headers are then read a few times. CLI11's are large, and serve one file.
set_target_properties(ccc_cli ccc_reader PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(arguments.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(ccc_cli PRIVATE ccc_reader ccc_engine CLI11::CLI11)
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
