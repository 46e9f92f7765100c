# For this project's own programs. The ccc target carries none of it.
add_compile_options(-Wall -Wextra)
if(NOT "CUDA" IN_LIST Kokkos_DEVICES)
  add_compile_options(-Wshadow -Wpedantic)
endif()
set(CMAKE_COMPILE_WARNING_AS_ERROR ${CCC_WARNINGS_AS_ERRORS})
