vitrine_add_folders(query symbols formats history hub ui)
