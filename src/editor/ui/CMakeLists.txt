find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg)

# Built as vitrine::app is, for the same reasons.
function(vitrine_add_editor_module name)
  vitrine_add_module(${name} ${ARGN})
  set_target_properties(vitrine_${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
  if(NOT MSVC)
    target_compile_options(vitrine_${name} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
  endif()
endfunction()

vitrine_add_editor_module(editor_state SOURCES state.cpp USES vitrine::app vitrine::editing)
add_subdirectory(scene_view)

vitrine_add_editor_module(editor
  SOURCES
    builds.cpp
    editor.cpp
    pickers.cpp
    play.cpp
    question.cpp
    scene_files.cpp
    start_screen.cpp
    window.cpp
    commands/object_commands.cpp commands/object_creation.cpp commands/prefab_commands.cpp
    commands/source_commands.cpp
    models/assets.cpp
    models/importing.cpp
    models/object_tree.cpp
    models/object_values.cpp
    panels/asset_tiles.cpp
    panels/assets_panel.cpp
    panels/objects_panel.cpp
    panels/output_panel.cpp
    panels/panels.cpp
    panels/properties_panel.cpp
    panels/scene_keeper.cpp
  USES vitrine::editor_state vitrine::scene_view vitrine::project vitrine::watch)
