# Both need a socket pair that is a stream.
if(NOT WIN32)
  vitrine_add_fuzzer(link_to_game SOURCES link_to_game.cpp USES vitrine::vitrine)
  if(TARGET vitrine_hub AND TARGET vitrine_editor_link)
    vitrine_add_fuzzer(link_to_console SOURCES link_to_console.cpp
                       USES vitrine::hub vitrine::editor_link vitrine::vitrine)
  endif()
endif()
