# What the command, Python and R share. Its headers need no Kokkos, so their code never meets a GPU compiler.
add_library(ccc_engine_types INTERFACE)
target_compile_features(ccc_engine_types INTERFACE cxx_std_20)
get_target_property(library_folders ccc::ccc INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(ccc_engine_types INTERFACE .. ${library_folders})

add_library(ccc_study STATIC annotations.cpp classes.cpp genes.cpp join.cpp modules.cpp names.cpp object_list.cpp
                             options.cpp pair_list.cpp roles.cpp room.cpp study.cpp table.cpp values.cpp
                             variability.cpp)
target_link_libraries(ccc_study PUBLIC ccc_engine_types)
add_library(ccc_engine STATIC adjustment.cpp advice.cpp depths.cpp differences.cpp engine.cpp groups.cpp matrices.cpp pairs.cpp
                              partition.cpp provenance.cpp row_maker.cpp sets.cpp take_dense.cpp)
target_link_libraries(ccc_engine PUBLIC ccc_study PRIVATE ccc::compiled)
target_link_libraries(ccc_study INTERFACE ccc_engine) # which measures depth, and copies dense values
set_target_properties(ccc_study ccc_engine PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
