find_package(LibArchive REQUIRED)

vitrine_add_module(project
  SOURCES files.cpp process.cpp report.cpp kit.cpp build.cpp create.cpp
          $<IF:$<BOOL:${WIN32}>,process_windows.cpp,process_posix.cpp>
          package.cpp binary.cpp bundle.cpp notices.cpp archive_file.cpp
          package_folder.cpp
  USES vitrine::document vitrine::watch vitrine::wire LibArchive::LibArchive)
if(WIN32)
  target_compile_definitions(vitrine_project PRIVATE WIN32_LEAN_AND_MEAN)
endif()
