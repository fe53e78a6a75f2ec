enable_language(C)
add_executable(capi_test capi_test.c)
target_link_libraries(capi_test PRIVATE vitrine::c)
# Linking as C++ brings in the runtime of a sanitizer that the library was built with.
set_target_properties(capi_test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
if(MSVC)
  target_compile_options(capi_test PRIVATE /utf-8)
else()
  target_compile_options(capi_test PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
                                           $<$<BOOL:${VITRINE_WERROR}>:-Werror>)
endif()
add_test(NAME capi COMMAND capi_test)
set_tests_properties(capi PROPERTIES ENVIRONMENT VITRINE_CONSOLE=off)

# It shares a World with the API's code, and so has that compiled in.
vitrine_add_test(capi_fields
  SOURCES fields_test.cpp ${PROJECT_SOURCE_DIR}/src/game/capi/boundary.cpp
          ${PROJECT_SOURCE_DIR}/src/game/capi/fields.cpp
  USES vitrine::vitrine)
target_compile_definitions(capi_fields_test PRIVATE VITRINE_C_BUILDING)
target_compile_options(capi_fields_test PRIVATE $<IF:$<BOOL:${MSVC}>,/EHsc,-fexceptions>)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_test(NAME capi_exports COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM}
           -DLIBRARY=$<TARGET_FILE:vitrine_c> -DHEADER=${PROJECT_SOURCE_DIR}/include/vitrine/vitrine.h
           -P ${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake)
endif()

if(CMAKE_CROSSCOMPILING)
  vitrine_add_skipped_test(capi_python "this machine's Python cannot load another system's library")
  return()
endif()
find_program(VITRINE_PYTHON python3)
set(programs $<TARGET_FILE:vitrine_c>)
if(TARGET vitrine)
  list(APPEND programs $<TARGET_FILE:vitrine>)
endif()
add_test(NAME capi_python COMMAND ${VITRINE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/ctypes_test.py
                                  ${programs})
set_tests_properties(capi_python PROPERTIES ENVIRONMENT VITRINE_CONSOLE=off)
# Python cannot load a library that needs a sanitizer's runtime.
get_directory_property(options COMPILE_OPTIONS)
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
if(NOT VITRINE_PYTHON OR "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} ${options}" MATCHES "-fsanitize")
  set_tests_properties(capi_python PROPERTIES DISABLED ON)
endif()
