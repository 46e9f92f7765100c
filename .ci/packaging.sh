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
  build_consumer installed -DCCC_TARGET=ccc::compiled
}

fetched_consumer() {
  build_consumer fetched "-DCCC_GIT_URL=file://$root" "-DCCC_GIT_TAG=$(git rev-parse HEAD)" "-DCCC_CACHE_DIR=$root/build/cache"
}

python_package() {
  "$work/venv/bin/pip" install -q --config-settings "cmake.define.CCC_CACHE_DIR=$root/build/cache" './examples/python[test]'
  "$work/venv/bin/pytest" -q -p no:cacheprovider examples/python/tests
}
