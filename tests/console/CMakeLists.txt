vitrine_add_test_folders(query symbols formats history hub types ui)
