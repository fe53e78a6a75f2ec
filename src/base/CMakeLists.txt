vitrine_add_module(base SOURCES buffer_pool.cpp checksum.cpp file_io.cpp number.cpp stack_room.cpp thread_end.cpp
                   USES Threads::Threads)
if(WIN32)
  target_sources(vitrine_base PRIVATE windows_files.cpp windows_paths.cpp)
  set_source_files_properties(stack_room.cpp windows_files.cpp windows_paths.cpp
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

if(VITRINE_BUILD_CONSOLE OR VITRINE_BUILD_ENGINE)
  vitrine_add_folders(text watch)
endif()
