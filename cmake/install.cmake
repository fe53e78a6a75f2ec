# Install rules: the game side as the CMake package "vitrine", and the program if it is built.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(vitrine_installed_targets)
foreach(folder IN LISTS vitrine_game_side)
  get_directory_property(libraries DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  list(APPEND vitrine_installed_targets ${libraries})
endforeach()
if(TARGET vitrine_c)
  list(APPEND vitrine_installed_targets vitrine_c)
endif()
install(TARGETS ${vitrine_installed_targets} EXPORT vitrine-targets)
install(DIRECTORY include/vitrine DESTINATION include COMPONENT headers)
install(FILES LICENSE TYPE DOC)
install(FILES tools/debuggers/vitrine_gdb.py tools/debuggers/vitrine.natvis
        DESTINATION ${CMAKE_INSTALL_DATADIR}/vitrine)
if(TARGET vitrine)
  # Its libraries may lie outside the system's folders, as conda's do.
  set_target_properties(vitrine PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS vitrine COMPONENT program)
  list(APPEND vitrine_installed_targets vitrine)
endif()
if(TARGET vitrine-host)
  # cmake/engine/kit.cmake has its rules.
  list(APPEND vitrine_installed_targets vitrine-host)
endif()

set(vitrine_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/vitrine)
install(EXPORT vitrine-targets NAMESPACE vitrine:: DESTINATION ${vitrine_package_dir})
get_directory_property(vitrine_uses_zstd DIRECTORY src/snapshot DEFINITION zstd_FOUND)
configure_file(cmake/vitrine-config.cmake.in vitrine-config.cmake @ONLY)
write_basic_package_version_file(vitrine-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/vitrine-config.cmake
              ${PROJECT_BINARY_DIR}/vitrine-config-version.cmake DESTINATION ${vitrine_package_dir})
