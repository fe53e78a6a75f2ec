add_subdirectory(document)
if(VITRINE_BUILD_CONSOLE)
  add_subdirectory(build)
endif()
