# Install rules, in the components library, program, engine and manual (docs/installing.md).
# cmake/engine/kit.cmake has the engine's. No installed file names the prefix, so it may be moved.
include(GNUInstallDirs)

include(${CMAKE_CURRENT_LIST_DIR}/install/library.cmake)
# All that must be built before installing.
set(vitrine_installed_targets ${vitrine_libraries})
if(TARGET vitrine)
  include(${CMAKE_CURRENT_LIST_DIR}/install/program.cmake)
  list(APPEND vitrine_installed_targets vitrine)
endif()
if(TARGET vitrine-host)
  list(APPEND vitrine_installed_targets vitrine-host)
endif()
add_custom_target(vitrine_installed)
add_dependencies(vitrine_installed ${vitrine_installed_targets})

file(GLOB pages ${PROJECT_SOURCE_DIR}/*.md)
install(FILES ${pages} DESTINATION share/doc/vitrine COMPONENT manual)
install(DIRECTORY docs DESTINATION share/doc/vitrine COMPONENT manual)
foreach(component IN ITEMS library program manual)
  install(FILES LICENSE DESTINATION share/doc/vitrine COMPONENT ${component})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  include(${PROJECT_SOURCE_DIR}/packaging/cpack.cmake)
endif()
