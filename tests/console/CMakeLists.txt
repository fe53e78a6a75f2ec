vitrine_add_test_folders(query formats history hub ui)
