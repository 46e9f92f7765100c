# Steps on other people's compilers and installations.

# As on macOS: libc++, and no OpenMP. Its Kokkos is shared, so the installed command has to find it.
clang_libcxx() {
  local folder=$work/clang
  CXX=clang++-19 CXXFLAGS=-stdlib=libc++ cmake -S . -B "$folder" -DCMAKE_CXX_FLAGS_RELEASE=-O1 -DCCC_BUILD_TESTS=ON \
    -DCCC_BUILD_EXAMPLES=OFF -DCCC_WITH_MPI=OFF -DCCC_WARNINGS_AS_ERRORS=ON -DCMAKE_DISABLE_FIND_PACKAGE_OpenMP=ON \
    "${as_one_unit[@]}" \
    -DCCC_KOKKOS_OPTIONS=-DBUILD_SHARED_LIBS=ON "-DCCC_CACHE_DIR=$root/build/cache" 2>&1 | grep 'will run on one thread'
  cmake --build "$folder"
  ctest --test-dir "$folder" --output-on-failure
  cmake --install "$folder" --prefix "$folder/prefix" >/dev/null
  ldd "$folder/prefix/bin/ccc" | grep "$folder/prefix/.*libkokkoscore"
  "$folder/prefix/bin/ccc" info
}

aarch64() {
  local folder=$work/aarch64
  cmake -S . -B "$folder" "--toolchain=$root/.ci/aarch64.cmake" -DCMAKE_CXX_FLAGS_RELEASE=-O2 -DCCC_BUILD_TESTS=ON \
    -DCCC_BUILD_EXAMPLES=OFF -DCCC_BUILD_CLI=OFF -DCCC_WARNINGS_AS_ERRORS=ON "-DCCC_CACHE_DIR=$root/build/cache" \
    "${as_one_unit[@]}" "$on_openmp_alone"
  cmake --build "$folder" --target ccc_tests
  OMP_NUM_THREADS=1 ctest --test-dir "$folder" --output-on-failure --label-regex core --no-tests=error
}

fast_math() {
  local flag
  for flag in -ffast-math -ffinite-math-only -freciprocal-math; do
    if g++ -std=c++20 -Iinclude "$flag" -fsyntax-only -x c++ - <<<'#include <ccc/options.hpp>' 2>"$work/refusal"; then return 1; fi
    grep 'fast math gives wrong' "$work/refusal"
  done
}

# A broken installation and an upstream release that does not build both fall through to Debian's package.
fallbacks() {
  local folder=$work/fallbacks
  rm -rf "$folder" && mkdir -p "$folder"/{broken/lib/cmake/doctest,release/doctest}
  echo 'message(FATAL_ERROR "a broken installation")' >"$folder/broken/lib/cmake/doctest/doctestConfig.cmake"
  echo 'message(FATAL_ERROR "a broken release")' >"$folder/release/doctest/CMakeLists.txt"
  tar -czf "$folder/release.tar.gz" -C "$folder/release" doctest
  cat >"$folder/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.25)
project(fallbacks LANGUAGES CXX)
include($root/cmake/Require.cmake)
ccc_require(doctest URL file://$folder/release.tar.gz SHA256 $(sha256sum <"$folder/release.tar.gz" | cut -c1-64)
            DEBIAN_PACKAGES doctest-dev)
END
  CCC_OFFLINE=OFF cmake -S "$folder" -B "$folder/build" "-Ddoctest_ROOT=$folder/broken" >"$folder/log" 2>&1
  grep 'a broken installation' "$folder/log"
  grep 'a broken release' "$folder/log"
  grep "^doctest_DIR:PATH=$folder/build/ccc-cache/" "$folder/build/CMakeCache.txt"
}
