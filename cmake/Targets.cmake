# What depends on the compiler and the Kokkos of whoever builds: this project, or a consumer of the installed package.

# These compilers trade exact arithmetic for speed unless they are told otherwise. The flag is not exported,
# since a consumer may have another compiler.
function(ccc_ask_for_precise_arithmetic target)
  if(CMAKE_CXX_COMPILER_ID MATCHES "^Intel")
    target_compile_options(${target} INTERFACE $<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-fp-model=precise>>)
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL "NVHPC")
    target_compile_options(${target} INTERFACE $<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-Kieee>>)
  endif()
endfunction()

# Hopper's fastest products need code for sm_90a, where Kokkos asks for sm_90. It takes longer to compile, since it
# comes beside the code for later cards.
function(ccc_use_sm_90a target)
  if(TARGET Kokkos::kokkoscore AND Kokkos_ARCH MATCHES HOPPER90)
    get_target_property(options Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
    string(REGEX REPLACE "-arch=sm_90([;>]|$)" "-arch=sm_90$<TARGET_PROPERTY:CCC_SM_SUFFIX>\\1" options "${options}")
    set_target_properties(Kokkos::kokkoscore PROPERTIES INTERFACE_COMPILE_OPTIONS "${options}")
    set_target_properties(${target} PROPERTIES CCC_SM_SUFFIX a)
  endif()
endfunction()

# Writes a source file for each folder, with the functions that its headers name in CCC_COMPILED.
function(ccc_write_compiled include_dir destination)
  foreach(folder features counting significance pipeline)
    set(text "")
    file(GLOB_RECURSE headers RELATIVE ${include_dir} ${include_dir}/ccc/${folder}/*.hpp)
    foreach(header IN LISTS headers)
      file(STRINGS ${include_dir}/${header} lines REGEX "^CCC_COMPILED")
      string(REGEX MATCHALL "[a-z_]+\\)" names "${lines}")
      if(names)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${include_dir}/${header})
        list(TRANSFORM names REPLACE "(.+)" "CCC_INSTANCES(, \\1")
        list(JOIN names ";\n" instances)
        string(APPEND text "#include <${header}>\nnamespace ccc::detail {\n${instances};\n}\n")
      endif()
    endforeach()
    file(CONFIGURE OUTPUT ${destination}/${folder}.cpp CONTENT "@text@" @ONLY)
  endforeach()
endfunction()

# ccc::compiled is built only if something links it. Only counting.cpp may hold counting kernels: a copy without sm_90a
# could take their place at linking.
function(ccc_add_compiled include_dir)
  add_library(ccc_compiled STATIC EXCLUDE_FROM_ALL)
  add_library(ccc::compiled ALIAS ccc_compiled)
  target_link_libraries(ccc_compiled PUBLIC ccc::ccc)
  target_compile_definitions(ccc_compiled PUBLIC CCC_USE_COMPILED)
  add_library(ccc_compiled_paths OBJECT EXCLUDE_FROM_ALL)
  target_link_libraries(ccc_compiled_paths PRIVATE ccc::ccc)
  target_compile_definitions(ccc_compiled_paths PRIVATE CCC_USE_COMPILED)
  ccc_use_sm_90a(ccc_compiled_paths)
  target_sources(ccc_compiled PRIVATE $<TARGET_OBJECTS:ccc_compiled_paths>)
  set_target_properties(ccc_compiled ccc_compiled_paths PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_EXTENSIONS OFF)
  set(sources ${CMAKE_CURRENT_BINARY_DIR}/compiled)
  ccc_write_compiled(${include_dir} ${sources})
  target_sources(ccc_compiled_paths PRIVATE ${sources}/counting.cpp)
  target_sources(ccc_compiled PRIVATE ${sources}/features.cpp ${sources}/significance.cpp ${sources}/pipeline.cpp)
endfunction()
