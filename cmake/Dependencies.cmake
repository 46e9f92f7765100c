# Every dependency and its pins. Require.cmake says how they are found.
include_guard(GLOBAL)
include(${CMAKE_CURRENT_LIST_DIR}/Require.cmake)

set(CCC_BACKEND "" CACHE STRING "CUDA or HIP to insist on that back end. Empty takes any Kokkos, or builds OpenMP.")
set(CCC_KOKKOS_OPTIONS "" CACHE STRING "Further options for a Kokkos that is built here, as -DBUILD_SHARED_LIBS=ON")

# The options for a Kokkos that is built here. Debian's knows no current AMD chip, so the compiler is told instead.
function(_ccc_kokkos_options common upstream_only offload)
  set(options -DKokkos_ENABLE_SERIAL=ON ${CCC_KOKKOS_OPTIONS})
  get_cmake_property(names VARIABLES)
  list(FILTER names INCLUDE REGEX "^Kokkos_ARCH_")
  list(REMOVE_DUPLICATES names)
  foreach(name IN LISTS names)
    if(${name})
      list(APPEND options -D${name}=ON)
    endif()
  endforeach()
  set(chips ${options})
  list(FILTER options EXCLUDE REGEX "Kokkos_ARCH_AMD_GFX")
  list(FILTER chips INCLUDE REGEX "Kokkos_ARCH_AMD_GFX")
  set(${common} ${options} PARENT_SCOPE)
  set(${upstream_only} ${chips} PARENT_SCOPE)
  list(TRANSFORM chips REPLACE ".*_(GFX[0-9A-F]+).*" "--offload-arch=\\1")
  list(TRANSFORM chips TOLOWER)
  set(${offload} ${chips} PARENT_SCOPE)
endfunction()

macro(ccc_require_kokkos)
  if(NOT TARGET Kokkos::kokkos)
    _ccc_kokkos_options(ccc_kokkos_options ccc_kokkos_chips ccc_offload)
    set(ccc_kokkos_debian
        DEBIAN_SOURCE trilinos DEBIAN_SUBDIR packages/kokkos DEBIAN_SCRIPT DebianKokkos.cmake
        DEBIAN_SHA256 0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90)
    find_package(OpenMP QUIET COMPONENTS CXX)
    if(OpenMP_CXX_FOUND AND NOT CCC_BACKEND STREQUAL "HIP")
      list(APPEND ccc_kokkos_options -DKokkos_ENABLE_OPENMP=ON)
    endif()
    if(CCC_BACKEND STREQUAL "CUDA")
      list(APPEND ccc_kokkos_options -DKokkos_ENABLE_CUDA=ON)
      set(ccc_kokkos_debian "") # Debian's Kokkos predates every nvcc with C++20.
    elseif(CCC_BACKEND STREQUAL "HIP")
      list(APPEND ccc_kokkos_options -DKokkos_ENABLE_HIP=ON)
      # Debian's Kokkos knows no later chip, and its hipcc crashes on <regex> in C++20.
      list(APPEND ccc_kokkos_debian DEBIAN_OPTIONS -DCMAKE_CXX_STANDARD=17 -DKokkos_ARCH_VEGA908=ON)
      if(ccc_offload)
        list(JOIN ccc_offload " " ccc_offload_flags)
        list(APPEND ccc_kokkos_debian "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} ${ccc_offload_flags}")
      endif()
    elseif(CCC_BACKEND)
      message(FATAL_ERROR "CCC_BACKEND is '${CCC_BACKEND}', but must be CUDA, HIP or empty.")
    endif()
    ccc_require(Kokkos
      URL https://github.com/kokkos/kokkos/archive/refs/tags/5.2.2.tar.gz
      SHA256 491fe02cb127559dd3c996f6693686f1eab00a53fd5c184e18e663896884175e
      OPTIONS ${ccc_kokkos_options}
      UPSTREAM_OPTIONS ${ccc_kokkos_chips}
      ${ccc_kokkos_debian}
      ADVICE "Install Kokkos 3.4 or later (for CUDA 13.0 4.7.01, and for 13.1 4.7.03 or 5.0.2), and set Kokkos_ROOT.")
    if(Kokkos_VERSION VERSION_LESS 4 AND ccc_offload)
      # The chip that this Kokkos was given is only a stand-in, so no kernel is compiled for it.
      get_target_property(ccc_core_options Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
      list(FILTER ccc_core_options EXCLUDE REGEX --amdgpu-target=)
      set_target_properties(Kokkos::kokkoscore PROPERTIES INTERFACE_COMPILE_OPTIONS "${ccc_core_options}")
      target_compile_options(Kokkos::kokkos INTERFACE ${ccc_offload})
      target_link_options(Kokkos::kokkos INTERFACE ${ccc_offload})
    endif()
    if(Kokkos_DEVICES STREQUAL "SERIAL")
      message(WARNING "ccc will run on one thread, since its Kokkos has no OpenMP. On macOS, install libomp and set "
                      "OpenMP_ROOT; with clang elsewhere, install its libomp. Then configure a fresh build folder.")
    endif()
  endif()
endmacro()

macro(ccc_require_doctest)
  ccc_require(doctest
    URL https://github.com/doctest/doctest/archive/refs/tags/v2.4.11.tar.gz
    SHA256 632ed2c05a7f53fa961381497bf8069093f0d6628c5f26286161fbd32a560186
    OPTIONS -DDOCTEST_WITH_TESTS=OFF -DDOCTEST_WITH_MAIN_IN_STATIC_LIB=OFF
    DEBIAN_PACKAGES doctest-dev)
endmacro()

macro(ccc_require_benchmark)
  ccc_require(benchmark
    URL https://github.com/google/benchmark/archive/refs/tags/v1.8.3.tar.gz
    SHA256 6bc180a57d23d4d9515519f92b0c83d61b05b5bab188961f36ac7b06b0d9e9ce
    OPTIONS -DBENCHMARK_ENABLE_TESTING=OFF -DBENCHMARK_ENABLE_WERROR=OFF
    DEBIAN_PACKAGES libbenchmark-dev libbenchmark1debian)
endmacro()

macro(ccc_require_cli11)
  ccc_require(CLI11
    URL https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.2.tar.gz
    SHA256 f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a
    OPTIONS -DCLI11_BUILD_TESTS=OFF -DCLI11_BUILD_EXAMPLES=OFF -DCLI11_BUILD_DOCS=OFF
    DEBIAN_PACKAGES libcli11-dev)
endmacro()

macro(ccc_require_fast_float)
  ccc_require(FastFloat
    URL https://github.com/fastfloat/fast_float/archive/refs/tags/v3.9.0.tar.gz
    SHA256 a10443e13748291709b422b2da49fc6753a1a43bf24205d4600595dfe3d811bb
    DEBIAN_PACKAGES libfast-float-dev)
endmacro()

macro(ccc_require_zlib)
  ccc_require(ZLIB
    URL https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
    SHA256 9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23
    OPTIONS -DZLIB_BUILD_EXAMPLES=OFF
    DEBIAN_PACKAGES zlib1g-dev)
endmacro()

# The command builds without these two, so a machine that cannot get them has only a warning.
function(ccc_want_hdf5)
  if(NOT CCC_HDF5_PREFIX)
    find_package(HDF5 1.10.7 QUIET COMPONENTS C)
  endif()
  if(HDF5_FOUND)
    add_library(ccc_hdf5 INTERFACE)
    target_link_libraries(ccc_hdf5 INTERFACE HDF5::HDF5)
    return()
  endif()
  ccc_want_archives(HDF5 ccc_hdf5 hdf5.h "hdf5_serial;hdf5;sz;aec"
    URL https://github.com/HDFGroup/hdf5/releases/download/hdf5_1.14.6/hdf5-1.14.6.tar.gz
    SHA256 e4defbac30f50d64e1556374aa49e574417c9e72c6b1de7a4ff88c4b1bea6e9b
    OPTIONS -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF -DHDF5_BUILD_EXAMPLES=OFF -DHDF5_BUILD_HL_LIB=OFF
            -DHDF5_BUILD_TOOLS=OFF -DHDF5_BUILD_UTILS=OFF -DHDF5_ENABLE_SZIP_SUPPORT=OFF -DHDF5_ENABLE_Z_LIB_SUPPORT=ON
            -DZLIB_ROOT=${CCC_ZLIB_PREFIX}
    DEBIAN_PACKAGES libhdf5-dev libaec-dev)
  if(TARGET ccc_hdf5)
    target_link_libraries(ccc_hdf5 INTERFACE ZLIB::ZLIB ${CMAKE_DL_LIBS} m)
  endif()
endfunction()

function(ccc_want_libdeflate)
  find_path(libdeflate_INCLUDE_DIR libdeflate.h)
  find_library(libdeflate_LIBRARY deflate)
  if(libdeflate_INCLUDE_DIR AND libdeflate_LIBRARY)
    add_library(ccc_libdeflate INTERFACE)
    target_include_directories(ccc_libdeflate SYSTEM INTERFACE ${libdeflate_INCLUDE_DIR})
    target_link_libraries(ccc_libdeflate INTERFACE ${libdeflate_LIBRARY})
    return()
  endif()
  ccc_want_archives(libdeflate ccc_libdeflate libdeflate.h deflate
    URL https://github.com/ebiggers/libdeflate/archive/refs/tags/v1.24.tar.gz
    SHA256 ad8d3723d0065c4723ab738be9723f2ff1cb0f1571e8bfcf0301ff9661f475e8
    OPTIONS -DLIBDEFLATE_BUILD_SHARED_LIB=OFF -DLIBDEFLATE_BUILD_GZIP=OFF
    DEBIAN_PACKAGES libdeflate-dev)
endfunction()
