vitrine_add_program(travelling_game SOURCES travelling_game.cpp USES vitrine::vitrine)

# The target game_side_tests builds, with any generator, what the tests in tests/game need.
add_custom_target(game_side_tests)
get_directory_property(folders DIRECTORY ${PROJECT_SOURCE_DIR}/tests/game SUBDIRECTORIES)
foreach(folder IN LISTS folders)
  get_directory_property(programs DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  add_dependencies(game_side_tests travelling_game ${programs})
endforeach()

# For check.sh: the words that start it, one on each line.
set(words ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:travelling_game>)
list(JOIN words "\n" words)
if(NOT CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()
file(GENERATE OUTPUT start_game.txt CONTENT "${words}\n")
if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(EnTT QUIET)
set(exchange_test)
if(TARGET vitrine)
  vitrine_add_test(portable_exchange SOURCES exchange_test.cpp USES vitrine::test_support)
  target_compile_definitions(portable_exchange_test PRIVATE CONSOLE="$<TARGET_FILE:vitrine>"
                             OWN_GAME="$<TARGET_FILE:travelling_game>")
  add_dependencies(portable_exchange_test vitrine travelling_game)
  set(exchange_test $<TARGET_FILE:portable_exchange_test>)
endif()

if(TARGET vitrine::text)
  vitrine_add_test(portable_decimal SOURCES decimal_test.cpp USES vitrine::text)
  find_program(VITRINE_PYTHON python3)
endif()
if(TARGET vitrine::text AND VITRINE_PYTHON AND CMAKE_EXPORT_COMPILE_COMMANDS)
  foreach(system mingw libcxx)
    add_test(NAME portable_syntax_${system} COMMAND ${VITRINE_PYTHON}
             ${CMAKE_CURRENT_SOURCE_DIR}/syntax.py ${system} ${PROJECT_BINARY_DIR})
    set_tests_properties(portable_syntax_${system} PROPERTIES LABELS slow SKIP_RETURN_CODE 77
                         TIMEOUT 3600)
  endforeach()
endif()

set(libraries /usr/include ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
if(EnTT_FOUND)
  list(APPEND libraries $<TARGET_PROPERTY:EnTT::EnTT,INTERFACE_INCLUDE_DIRECTORIES>)
endif()
function(add_headers_test name depth compiler)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/headers.sh ${depth} ${compiler} ${libraries}
           COMMAND_EXPAND_LISTS)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 3600 ${ARGN})
endfunction()

add_headers_test(portable_headers quick ${CMAKE_CXX_COMPILER})
add_headers_test(portable_headers_gcc thorough g++ LABELS slow)
add_headers_test(portable_headers_clang thorough clang++-16 LABELS slow)
add_headers_test(portable_headers_mingw thorough x86_64-w64-mingw32-g++-posix LABELS slow)

foreach(configuration clang no_exceptions mingw arm64)
  add_test(NAME portable_${configuration} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh
           ${configuration} ${PROJECT_BINARY_DIR}/portable/${configuration} ${exchange_test})
  # Each is a parallel build of its own.
  set_tests_properties(portable_${configuration} PROPERTIES LABELS slow RUN_SERIAL ON TIMEOUT 7200
                       SKIP_RETURN_CODE 77 ENVIRONMENT EnTT_DIR=${EnTT_DIR})
endforeach()
