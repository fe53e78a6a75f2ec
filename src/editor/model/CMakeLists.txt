vitrine_add_module(editing
  SOURCES
    catalog.cpp scene.cpp scene_checks.cpp scene_history.cpp component_edits.cpp object_edits.cpp excerpt.cpp
    free_names.cpp sibling_order.cpp prefab_edits.cpp overrides.cpp
    asset_placing.cpp console_edits.cpp entity_map.cpp scene_file.cpp hosts.cpp session.cpp
  USES vitrine::editor_link vitrine::geometry vitrine::supervisor vitrine::watch)
