vitrine_add_folders(document host_link)
if(VITRINE_BUILD_CONSOLE)
  vitrine_add_folders(build supervisor)
endif()
