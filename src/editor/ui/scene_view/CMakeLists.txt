# The camera and the gizmos, with no Qt.
vitrine_add_module(gizmos SOURCES editor_camera.cpp gizmo.cpp gizmo_drag.cpp
                   USES vitrine::geometry)

vitrine_add_editor_module(scene_view
  SOURCES game_controls.cpp navigation.cpp overlay.cpp scene_commands.cpp scene_panel.cpp
          transformer.cpp view_feed.cpp view_model.cpp viewport.cpp viewport_painting.cpp
  USES vitrine::editor_state vitrine::gizmos)
