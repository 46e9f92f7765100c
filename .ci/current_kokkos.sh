# Steps on Kokkos 5.2 and current HIP, from Debian sid's packages. They are unpacked into a folder, and never installed.
sid=$work/sid
kokkos_include=$sid/usr/include/kokkos
on_current=(-std=c++20 -Iinclude -isystem "$kokkos_include")

unpack_current_kokkos() {
  local mirror state=$work/sid-apt package
  mirror=$(apt-get indextargets --format '$(REPO_URI) $(RELEASE)' | awk '$2 == "bookworm" && !seen++ { print $1 }')
  mkdir -p "$state"/{lists/partial,cache/archives/partial,parts}
  cd "$state"
  touch status
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >sources.list
  local private=(-qq "-oDir::Etc::SourceList=$state/sources.list" "-oDir::Etc::SourceParts=$state/parts"
    "-oDir::State::Lists=$state/lists" "-oDir::State::status=$state/status" "-oDir::Cache=$state/cache")
  apt-get "${private[@]}" update --error-on=any
  apt-get "${private[@]}" download libkokkos-dev libkokkos5.2 libc6 libstdc++6 libgcc-s1 libgomp1 libamdhip64-dev 2>&1
  for package in *.deb; do dpkg-deb --extract "$package" "$sid"; done
  grep 'define KOKKOS_VERSION ' "$kokkos_include/KokkosCore_config.h"
}

# The flags and one source file for the whole library suite, header-only.
suite() {
  local doctest
  doctest=$(sed -n 's|^doctest_DIR:PATH=\(.*\)/lib/.*|\1|p' build/test/CMakeCache.txt)/include
  [[ $doctest == /usr/include ]] || echo -isystem "$doctest"
  echo "${on_current[@]}" "-DCCC_SOURCE_DIR=\"$root\"" "$work/Unity/suite.cpp"
}

# The package's CMake files are broken, and it needs sid's C library, so this links and runs it by hand.
current_kokkos() {
  local lib=$sid/usr/lib/x86_64-linux-gnu
  g++ $CXXFLAGS -O2 -fopenmp -Wall -Wextra -Werror $(suite) test/{main,oracle,doctest_runner}.cpp "$lib/libkokkoscore.so" \
    -Wl,--allow-shlib-undefined -o "$work/tests_on_current"
  "$lib/ld-linux-x86-64.so.2" --library-path "$lib" "$work/tests_on_current"
}

# The package is built for OpenMP but ships the GPUs' headers, so five generated ones turn it into a build for one.
write_overlay() {
  local folder=$1 name=$2 back_end=${2^^} defines
  shift 2
  defines=$(printf '\\n#define KOKKOS_%s' "ENABLE_$back_end" "$@")
  mkdir -p "$folder/desul/atomics"
  sed "s/^#define KOKKOS_ENABLE_OPENMP$/#define KOKKOS_ENABLE_SERIAL$defines/" "$kokkos_include/KokkosCore_config.h" \
    >"$folder/KokkosCore_config.h"
  printf '#include <fwd/Kokkos_Fwd_%s.hpp>\n' SERIAL "$back_end" >"$folder/KokkosCore_Config_FwdBackend.hpp"
  printf '#include <decl/Kokkos_Declare_%s.hpp>\n' SERIAL "$back_end" >"$folder/KokkosCore_Config_DeclareBackend.hpp"
  echo "#include <setup/Kokkos_Setup_$name.hpp>" >"$folder/KokkosCore_Config_SetupBackend.hpp"
  { echo "#define DESUL_ATOMICS_ENABLE_$back_end" && cat "$kokkos_include/desul/atomics/Config.hpp"; } >"$folder/desul/atomics/Config.hpp"
}

# Without -Werror, a host-only call in a kernel would pass. The kernels are assembled, and the host's code is only checked.
compile_for_cuda() {
  local nvcc
  if ! nvcc=$(command -v nvcc); then
    "$work/venv/bin/pip" install -q 'cuda-toolkit[nvcc,cccl]==13.0.*'
    nvcc=$(find "$work/venv" -name nvcc -type f)
  fi
  write_overlay "$work/overlay" Cuda ARCH_HOPPER ARCH_HOPPER90
  "$nvcc" -x cu -arch=sm_90 --extended-lambda -Werror all-warnings -isystem "$work/overlay" "$@" --Ofast-compile max \
    -Xcompiler "-fsyntax-only,$CXXFLAGS" -c -o "$work/cuda.o"
}

# The sources of ccc::compiled, and a program that makes every call.
cuda() {
  local folder=$work/cuda source
  rm -rf "$folder" && mkdir -p "$folder"
  cmake -Dinclude_dir="$root/include" -Dfolder="$folder" -P .ci/compiled_sources.cmake
  for source in "$folder"/*.cpp bench/compile/whole_api.cpp; do
    compile_for_cuda "${on_current[@]}" -DCCC_USE_COMPILED --keep --keep-dir "$folder" "$source"
  done
  python3 .ci/kernels_once.py "$folder"/*.ptx
}

cuda_suite() { compile_for_cuda -DCCC_ALL_KERNELS $(suite); }

# Down to the device's assembly, which needs none of ROCm's libraries. The step `hip` links.
compile_for_hip() {
  local headers=$work/hip-headers
  mkdir -p "$headers/include"
  ln -sfn "$sid/usr/include/hip" "$headers/include/hip"
  grep 'define HIP_VERSION_M' "$headers/include/hip/hip_version.h"
  write_overlay "$headers/overlay" HIP ARCH_AMD_GFX90A ARCH_AMD_GPU
  local compile=(clang++-19 -x hip --offload-arch=gfx90a -nogpulib "--rocm-path=$headers" --hip-version=6.4.0 -O1
    -Wall -Wextra -Werror -isystem "$headers/overlay" -isystem "$headers/include" "$@")
  "${compile[@]}" --offload-host-only -fsyntax-only
  "${compile[@]}" --offload-device-only -S -o "$work/hip.s"
  grep -c '^\s*\.amdhsa_kernel ' "$work/hip.s"
}

current_hip() { compile_for_hip "${on_current[@]}" bench/compile/whole_api.cpp; }

current_hip_suite() { compile_for_hip $(suite); }
