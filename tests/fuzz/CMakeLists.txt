# vitrine_add_fuzzer(vsnap SOURCES ... USES ...) makes the program vsnap_fuzzer, and the test
# "fuzz_vsnap", which replays corpus/vsnap. With the preset "fuzz" the program is libFuzzer's.
function(vitrine_add_fuzzer name)
  cmake_parse_arguments(arg "" "" "SOURCES;USES" ${ARGN})
  vitrine_add_program(${name}_fuzzer SOURCES ${arg_SOURCES} USES ${arg_USES} vitrine_fuzz_harness)
  if(CMAKE_CXX_FLAGS_DEBUG MATCHES "fuzzer-no-link")
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(${name}_fuzzer PRIVATE vitrine_fuzz_replay)
    vitrine_build_quickly(${name}_fuzzer)
  endif()
  add_test(NAME fuzz_${name} COMMAND ${name}_fuzzer -runs=0 ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
  set_tests_properties(fuzz_${name} PROPERTIES TIMEOUT 300 ENVIRONMENT VITRINE_CONSOLE=off)
endfunction()

add_library(vitrine_fuzz_replay STATIC replay.cpp)
vitrine_configure_target(vitrine_fuzz_replay)

add_library(vitrine_fuzz_harness STATIC harness.cpp)
vitrine_configure_target(vitrine_fuzz_harness)
target_include_directories(vitrine_fuzz_harness PUBLIC ${PROJECT_SOURCE_DIR}/tests)
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "fuzzer-no-link")
  target_compile_options(vitrine_fuzz_harness PRIVATE -fno-sanitize=fuzzer-no-link)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_compile_definitions(vitrine_fuzz_harness PRIVATE VITRINE_WRAPS_MMAP)
  target_link_options(vitrine_fuzz_harness INTERFACE LINKER:--wrap=mmap,--wrap=munmap
                      LINKER:--undefined=__wrap_mmap)
  vitrine_add_test(fuzz_budget SOURCES budget_test.cpp USES vitrine_fuzz_harness)
endif()

include(binary_files.cmake OPTIONAL)
include(link.cmake OPTIONAL)
include(text_files.cmake OPTIONAL)
