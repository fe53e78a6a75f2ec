vitrine_add_editor_module(scene_view SOURCES scene_panel.cpp USES vitrine::editor_state)
