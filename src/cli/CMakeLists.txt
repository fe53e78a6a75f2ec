find_package(CLI11 REQUIRED)

vitrine_add_program(vitrine
  SOURCES main.cpp command_line.cpp arguments.cpp terminal.cpp changes.cpp save.cpp
          info.cpp query.cpp stats.cpp diff.cpp game_session.cpp capture.cpp watch.cpp systems.cpp
          edits.cpp input_file.cpp record.cpp break.cpp history.cpp find.cpp doctor.cpp
          projects.cpp rewind.cpp shell/bash.cpp shell/fish.cpp shell/man_page.cpp shell/zsh.cpp
  USES vitrine::supervisor vitrine::app vitrine::hub vitrine::formats vitrine::diagnosis
       vitrine::symbols CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES
  # CLI11 is slow to optimise, and runs for microseconds.
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
if(VITRINE_BUILD_ENGINE)
  target_link_libraries(vitrine PRIVATE vitrine::editor)
else()
  target_sources(vitrine PRIVATE no_editor.cpp)
endif()
vitrine_use_utf8(vitrine)
