vitrine_add_folders(query formats history hub ui)
