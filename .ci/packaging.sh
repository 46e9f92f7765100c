# Steps that use the project as others will.

build_consumer() {
  local folder=$work/$1
  shift
  cmake -S test/consumer -B "$folder" "$@"
  cmake --build "$folder"
  "$folder/consumer"
}

# From a CPack archive, with the Kokkos inside it rather than the one in the build tree.
installed_consumer() {
  rm -rf "$work/package" "$work/installed"
  cpack --config build/test/CPackConfig.cmake -B "$work/package"
  mkdir "$work/package/prefix"
  tar -xzf "$work"/package/ccc-*.tar.gz -C "$work/package/prefix" --strip-components 1
  "$work/package/prefix/bin/ccc" info
  build_consumer installed "-DCMAKE_PREFIX_PATH=$work/package/prefix"
  cat "$work"/installed/CMakeFiles/consumer.dir/{flags.make,link.txt} >"$work/installed/commands"
  grep -q "$work/package/prefix/.*libkokkoscore" "$work/installed/commands"
  if grep -E "$root/(include|build/cache|build/test)" "$work/installed/commands"; then return 1; fi
  build_consumer installed -DCCC_TARGET=ccc::compiled "${as_one_unit[@]}"
}

fetched_consumer() {
  build_consumer fetched "-DCCC_GIT_URL=file://$root" "-DCCC_GIT_TAG=$(git rev-parse HEAD)" "-DCCC_CACHE_DIR=$root/build/cache"
}

# These steps check the packages, not their speed.
package_options="-DCCC_CACHE_DIR=$root/build/cache -DCMAKE_CXX_FLAGS_RELEASE=-O1 ${as_one_unit[*]}"

# The wheel is built from the source distribution, away from the checkout, and first runs where there is no compiler.
python_package() {
  local dist=$work/dist
  rm -rf "$dist"
  CXX=c++ CMAKE_ARGS=$package_options CMAKE_BUILD_PARALLEL_LEVEL=1 "$work/venv/bin/python" -m build -o "$dist" examples/python
  PATH=$work/venv/bin:$PATH auditwheel repair -w "$dist/repaired" "$dist"/*.whl
  local wheel=("$dist"/repaired/*.whl)
  python3 -m venv "$dist/clean"
  "$dist/clean/bin/pip" install -q "$wheel"
  env -i "PATH=$dist/clean/bin" python -c 'import ccc_kokkos; assert ccc_kokkos.ccc(range(9), range(9)) == 1'
  env -i "PATH=$dist/clean/bin" ccc pairs examples/data/all_top400.tsv --top 1 --sort ccc | grep 0.93798828125
  "$work/venv/bin/pip" install -q "$wheel[test]"
  "$work/venv/bin/pytest" -q -p no:cacheprovider examples/python/tests
}

r_package() {
  local folder=$work/r
  rm -rf "$folder" && mkdir -p "$folder/empty/src/contrib" && cd "$folder"
  # The check asks a repository's index about circular dependencies.
  touch empty/src/contrib/PACKAGES
  echo "options(repos = c(CRAN = 'file://$folder/empty'))" >profile
  R CMD build "$root/examples/r"
  R_PROFILE_USER=$folder/profile CCC_CMAKE_ARGS=$package_options CCC_SOURCE_DIR=$root \
    R CMD check --no-manual ccckokkos_*.tar.gz
  if grep -E '^Status:.*(ERROR|WARNING)' ccckokkos.Rcheck/00check.log; then return 1; fi
  grep 'FAIL 0 | WARN 0 | SKIP 0' ccckokkos.Rcheck/tests/testthat.Rout
  R_LIBS=ccckokkos.Rcheck Rscript -e "print(found <- lintr::lint_package('$root/examples/r')); quit(status = length(found) > 0)"
}

# After python_package and r_package.
front_ends() {
  CCC=$root/build/test/bin/ccc R_LIBS=$work/r/ccckokkos.Rcheck "$work/venv/bin/pytest" -q -p no:cacheprovider test/front_ends.py
}
