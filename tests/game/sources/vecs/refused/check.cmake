# Compiles calls.cpp once. Every call there must be named in an error, and every message must be
# given at least as often as the file asks for it.
set(file ${CMAKE_CURRENT_LIST_DIR}/calls.cpp)
execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${COMPILER} -std=c++20 -fsyntax-only
                        -I${SOURCE_DIR}/include -I${SOURCE_DIR}/compat/include ${file}
                ERROR_VARIABLE output)
string(REPLACE ";" "," output "${output}")
file(READ ${file} source)
string(REGEX REPLACE "[][;]" "" source "${source}")
string(REPLACE "\n" ";" lines "${source}")

set(number 0)
foreach(line IN LISTS lines)
  math(EXPR number "${number} + 1")
  if(NOT line MATCHES "^  registry.*// (.*)$")
    continue()
  endif()
  set(expected "${CMAKE_MATCH_1}")
  string(REGEX MATCHALL "// ${expected}" asked "${source}")
  string(REGEX MATCHALL "error: [^\n]*${expected}" given "${output}")
  list(LENGTH asked times_asked)
  list(LENGTH given times_given)
  if(times_given LESS times_asked OR NOT output MATCHES "calls.cpp:${number}:")
    message(FATAL_ERROR "calls.cpp:${number} was not refused with \"${expected}\":\n${output}")
  endif()
endforeach()
