vitrine_add_folders(model ui)
