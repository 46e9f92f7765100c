# Every dependency and its pins. Require.cmake says how they are found.
include_guard(GLOBAL)
include(${CMAKE_CURRENT_LIST_DIR}/Require.cmake)

set(CCC_BACKEND "" CACHE STRING "CUDA or HIP to insist on that back end. Empty takes any Kokkos, or builds OpenMP.")
set(CCC_KOKKOS_OPTIONS "" CACHE STRING "Further options for a Kokkos that is built here, as -DKokkos_ARCH_HOPPER90=ON")

macro(ccc_require_kokkos)
  if(NOT TARGET Kokkos::kokkos)
    set(ccc_kokkos_options -DKokkos_ENABLE_SERIAL=ON ${CCC_KOKKOS_OPTIONS})
    set(ccc_kokkos_debian
        DEBIAN_SOURCE trilinos DEBIAN_SUBDIR packages/kokkos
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
    elseif(CCC_BACKEND)
      message(FATAL_ERROR "CCC_BACKEND is '${CCC_BACKEND}', but must be CUDA, HIP or empty.")
    endif()
    ccc_require(Kokkos
      URL https://github.com/kokkos/kokkos/archive/refs/tags/5.2.2.tar.gz
      SHA256 491fe02cb127559dd3c996f6693686f1eab00a53fd5c184e18e663896884175e
      OPTIONS ${ccc_kokkos_options}
      ${ccc_kokkos_debian}
      ADVICE "Install Kokkos 3.4 or later (4.7.01 or later for CUDA 13), and set Kokkos_ROOT to its prefix.")
    if(Kokkos_VERSION VERSION_LESS 3.4 OR (CCC_BACKEND AND NOT CCC_BACKEND IN_LIST Kokkos_DEVICES))
      message(FATAL_ERROR "Kokkos ${Kokkos_VERSION} in ${Kokkos_DIR} has the back ends ${Kokkos_DEVICES}. "
                          "Set Kokkos_ROOT to a Kokkos 3.4 or later with ${CCC_BACKEND}, in a fresh build folder.")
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

macro(ccc_require_zlib)
  ccc_require(ZLIB
    URL https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
    SHA256 9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23
    OPTIONS -DZLIB_BUILD_EXAMPLES=OFF
    DEBIAN_PACKAGES zlib1g-dev)
endmacro()
