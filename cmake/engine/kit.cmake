# The engine's kit: what `vitrine new`, `build` and `package` need beside the host. The build folder
# gets the same layout as an installed prefix, so that the program finds either from its own place.
include(CMakePackageConfigHelpers)
find_package(glm REQUIRED)
find_program(VITRINE_PATCHELF patchelf)

set(kit_source ${CMAKE_CURRENT_LIST_DIR})
set(kit_package share/cmake/vitrine-engine)
set(kit_staging ${CMAKE_CURRENT_BINARY_DIR}/for-install)

set(vitrine_stamp_source ${PROJECT_BINARY_DIR}/${kit_package}/vitrine_stamp.cpp)
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/vitrine/*.hpp)
add_custom_command(OUTPUT ${vitrine_stamp_source}
  COMMAND ${CMAKE_COMMAND} -DHEADERS=${PROJECT_SOURCE_DIR}/include -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${vitrine_stamp_source} -P ${kit_source}/write_stamp.cmake
  DEPENDS ${public_headers} ${kit_source}/write_stamp.cmake ${kit_source}/stamp.cpp.in VERBATIM)
add_custom_target(vitrine_stamp DEPENDS ${vitrine_stamp_source})

set(kit_host bin/vitrine-host${CMAKE_EXECUTABLE_SUFFIX})
set(kit_import_library lib/${CMAKE_IMPORT_LIBRARY_PREFIX}vitrine-host${CMAKE_IMPORT_LIBRARY_SUFFIX})

set(kit_lines "")
foreach(folder IN LISTS CMAKE_PREFIX_PATH CMAKE_FIND_ROOT_PATH ITEMS $ENV{CONDA_PREFIX})
  string(APPEND kit_lines "library_folder ${folder}/lib\nlibrary_folder ${folder}/bin\n")
endforeach()
foreach(folder IN LISTS CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
  string(APPEND kit_lines "library_folder ${folder}\n")
endforeach()
# The notices of libraries that are only headers, and so are in every game.
file(GLOB conda_record ${glm_DIR}/../../conda-meta/glm-*.json)
if(conda_record)
  # Conda keeps it where the package was unpacked.
  file(READ ${conda_record} record)
  string(JSON unpacked ERROR_VARIABLE ignored GET "${record}" extracted_package_dir)
  find_file(VITRINE_GLM_LICENCE NAMES copying.txt manual.md PATHS ${unpacked}/info/licenses
            NO_DEFAULT_PATH)
endif()
find_file(VITRINE_GLM_LICENCE NAMES libglm-dev/copyright glm/copying.txt glm/copyright
          PATH_SUFFIXES share/doc share/licenses share)
if(VITRINE_GLM_LICENCE)
  configure_file(${VITRINE_GLM_LICENCE} ${PROJECT_BINARY_DIR}/share/vitrine/licences/glm.txt COPYONLY)
  string(APPEND kit_lines "licence share/vitrine/licences/glm.txt\n")
endif()
configure_file(${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_BINARY_DIR}/share/vitrine/licences/vitrine.txt
               COPYONLY)

# `headers` and `templates` are absolute, or relative to the prefix.
function(vitrine_write_kit root headers templates)
  file(GENERATE OUTPUT ${root}/share/vitrine/kit.txt CONTENT "kit 1
host ${kit_host}
templates ${templates}
cmake_package ${kit_package}
compiler ${CMAKE_CXX_COMPILER}
objdump ${CMAKE_OBJDUMP}
patchelf ${VITRINE_PATCHELF}
system ${CMAKE_SYSTEM_NAME}
processor ${CMAKE_SYSTEM_PROCESSOR}
optimised $<CONFIG:Release,RelWithDebInfo,MinSizeRel>
licence share/vitrine/licences/vitrine.txt
${kit_lines}" CONDITION $<OR:$<NOT:$<BOOL:${CMAKE_CONFIGURATION_TYPES}>>,$<CONFIG:Release>>)
  configure_file(${kit_source}/config.cmake.in ${root}/${kit_package}/vitrine-engine-config.cmake @ONLY)
  configure_file(${kit_source}/add_game.cmake ${root}/${kit_package}/add_game.cmake COPYONLY)
  write_basic_package_version_file(${root}/${kit_package}/vitrine-engine-config-version.cmake
                                   COMPATIBILITY SameMajorVersion)
endfunction()

vitrine_write_kit(${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/templates)
# So that a game inside this build finds the engine as any other does.
set(vitrine-engine_DIR ${PROJECT_BINARY_DIR}/${kit_package} CACHE INTERNAL "")

function(vitrine_install_kit)
  vitrine_write_kit(${kit_staging} include share/vitrine/templates)
  install(TARGETS vitrine-host RUNTIME DESTINATION bin COMPONENT engine
          ARCHIVE DESTINATION lib COMPONENT engine)
  install(DIRECTORY ${kit_staging}/share DESTINATION . COMPONENT engine)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/templates ${PROJECT_BINARY_DIR}/share/vitrine/licences
          DESTINATION share/vitrine COMPONENT engine)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/vitrine DESTINATION include COMPONENT engine)
  install(FILES ${vitrine_stamp_source} DESTINATION ${kit_package} COMPONENT engine)
endfunction()
