vitrine_add_test_folders(assets platform collision render scene loop script)
if(VITRINE_BUILD_CONSOLE)
  vitrine_add_test_folders(host)
endif()
