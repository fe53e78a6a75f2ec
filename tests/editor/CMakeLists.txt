vitrine_add_test_folders(model ui scene_view)
