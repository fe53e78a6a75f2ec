include(${PROJECT_SOURCE_DIR}/cmake/engine/kit.cmake)

vitrine_add_module(hosting
  SOURCES game.cpp game_library.cpp player.cpp ${vitrine_stamp_source}
  USES vitrine::engine vitrine::script vitrine::document vitrine::vitrine vitrine::wire
       ${CMAKE_DL_LIBS})
add_dependencies(vitrine_hosting vitrine_stamp)

if(VITRINE_PROBE)
  vitrine_add_module(supervision
    SOURCES supervision.cpp editor_host.cpp editor_view.cpp editor_view_guides.cpp
            editor_view_studio.cpp
    USES vitrine::hosting vitrine::editor_link)
else()
  vitrine_add_module(supervision SOURCES no_supervision.cpp USES vitrine::hosting)
endif()

vitrine_add_program(vitrine-host SOURCES main.cpp arguments.cpp USES vitrine::supervision)
vitrine_use_utf8(vitrine-host)
add_executable(vitrine::host ALIAS vitrine-host)
set_source_files_properties(main.cpp game_library.cpp ${vitrine_stamp_source}
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# A game links to nothing but the host, so the host takes every object of the engine's modules, also
# those that it has no use for itself, and exports them.
set(waiting vitrine::engine vitrine::vitrine)
set(modules "")
while(waiting)
  list(POP_FRONT waiting module)
  if(module MATCHES "^vitrine::(.*)" AND NOT module IN_LIST modules)
    list(APPEND modules ${module})
    target_sources(vitrine-host PRIVATE $<TARGET_OBJECTS:vitrine_${CMAKE_MATCH_1}>)
    get_target_property(used ${module} LINK_LIBRARIES)
    if(used)
      list(APPEND waiting ${used})
    endif()
  endif()
endwhile()
set_target_properties(vitrine-host PROPERTIES ENABLE_EXPORTS ON WINDOWS_EXPORT_ALL_SYMBOLS ON
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>
  ARCHIVE_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib> INSTALL_RPATH_USE_LINK_PATH ON)
if(MINGW)
  target_link_options(vitrine-host PRIVATE LINKER:--export-all-symbols)
elseif(APPLE)
  target_link_options(vitrine-host PRIVATE LINKER:-headerpad_max_install_names)
elseif(UNIX)
  # Where a package keeps its libraries. As an RPATH, unlike a RUNPATH, it also holds for theirs.
  set_target_properties(vitrine-host PROPERTIES BUILD_RPATH $ORIGIN/lib INSTALL_RPATH $ORIGIN/lib)
  target_link_options(vitrine-host PRIVATE LINKER:--disable-new-dtags)
endif()

if(VITRINE_INSTALL)
  vitrine_install_kit()
endif()
