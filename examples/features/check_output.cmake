# Runs PROGRAM, and compares its output with the comment after "Prints:" in SOURCE.
file(READ ${SOURCE} text)
string(REGEX REPLACE ".*\n// Prints:\n" "" expected "${text}")
string(REPLACE "// " "" expected "${expected}")
execute_process(COMMAND ${PROGRAM} OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
if(NOT printed STREQUAL expected)
  message(FATAL_ERROR "${PROGRAM} printed\n${printed}but its source says\n${expected}")
endif()
