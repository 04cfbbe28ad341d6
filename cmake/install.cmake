# Every path is relative to the prefix, so an installed tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(covkit_package_dir ${CMAKE_INSTALL_DATADIR}/covkit)
install(DIRECTORY include/covkit DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS covkit EXPORT covkit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT covkit NAMESPACE covkit:: FILE covkit-targets.cmake DESTINATION ${covkit_package_dir})

# A program written against one release works with every later one.
write_basic_package_version_file(covkit-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(DIRECTORY src DESTINATION ${covkit_package_dir})
install(FILES cmake/covkit-config.cmake cmake/covkit-compiled.cmake ${PROJECT_BINARY_DIR}/covkit-config-version.cmake
              cmake/covkit-coverage.cmake cmake/coverage.cmake cmake/coverage-steps.cmake
        DESTINATION ${covkit_package_dir})

file(RELATIVE_PATH covkit_pc_to_include ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/covkit.pc.in covkit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/covkit.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

if(COVKIT_INSTALL_CLI)
  include(${CMAKE_CURRENT_LIST_DIR}/install-command.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(${CMAKE_CURRENT_LIST_DIR}/package.cmake)
endif()
