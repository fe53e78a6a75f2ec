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
