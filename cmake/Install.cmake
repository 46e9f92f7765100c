include(CMakePackageConfigHelpers)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ccc)

install(DIRECTORY include/ccc TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS ccc EXPORT cccTargets)
install(EXPORT cccTargets NAMESPACE ccc:: DESTINATION ${config_dir})

# A Kokkos that this build made travels with it, in a folder where it cannot shadow another.
set(bundled_kokkos ${CMAKE_INSTALL_LIBDIR}/ccc/kokkos)
if(CCC_Kokkos_PREFIX)
  install(DIRECTORY ${CCC_Kokkos_PREFIX}/ DESTINATION ${bundled_kokkos} USE_SOURCE_PERMISSIONS)
  set(kokkos_hint "")
else()
  set(kokkos_hint "${Kokkos_DIR}")
endif()

configure_package_config_file(cmake/cccConfig.cmake.in cccConfig.cmake INSTALL_DESTINATION ${config_dir}
                              PATH_VARS bundled_kokkos CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(cccConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/cccConfig.cmake ${PROJECT_BINARY_DIR}/cccConfigVersion.cmake cmake/Targets.cmake
        DESTINATION ${config_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  include(CPack)
endif()
