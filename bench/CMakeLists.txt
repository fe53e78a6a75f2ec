# Every program here is named NAME_bench and takes --quick; `./dev bench` runs them all.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(ecs)
  add_subdirectory(adapters)
  add_subdirectory(snapshot)
endif()
