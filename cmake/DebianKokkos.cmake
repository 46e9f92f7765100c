# Read by the build of Debian's Kokkos, which takes under half the time as one translation unit.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# Behind the other sources, the name Impl in this one would mean another namespace.
cmake_language(DEFER CALL set_source_files_properties core/src/impl/Kokkos_Error.cpp DIRECTORY core/src
               PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
