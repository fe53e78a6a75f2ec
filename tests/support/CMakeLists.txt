add_library(vitrine_test_support STATIC child_process.cpp files.cpp shared_library.cpp)
add_library(vitrine::test_support ALIAS vitrine_test_support)
vitrine_configure_target(vitrine_test_support)
target_include_directories(vitrine_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(vitrine_test_support PRIVATE VITRINE_CHECKOUT="${PROJECT_SOURCE_DIR}")
target_link_libraries(vitrine_test_support PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
if(WIN32)
  target_sources(vitrine_test_support PRIVATE child_process_windows.cpp)
else()
  target_sources(vitrine_test_support PRIVATE child_process_posix.cpp)
endif()
if(UNIX AND CMAKE_CROSSCOMPILING_EMULATOR)
  # A program under QEMU cannot start another of its kind by itself.
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "\",\"" emulator)
  target_compile_definitions(vitrine_test_support PRIVATE VITRINE_EMULATOR="${emulator}"
                             VITRINE_BUILD_FOLDER="${PROJECT_BINARY_DIR}/")
endif()

add_library(vitrine_test_snapshots STATIC sample_snapshots.cpp)
add_library(vitrine::test_snapshots ALIAS vitrine_test_snapshots)
vitrine_configure_target(vitrine_test_snapshots)
target_link_libraries(vitrine_test_snapshots PUBLIC vitrine::snapshot vitrine::test_support)

# A test that cannot run in this build, and says why.
function(vitrine_add_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endfunction()
