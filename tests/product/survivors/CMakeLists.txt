# The game's own object files, in a program that calls its entry point as the host does.
vitrine_add_test(survivors SOURCES rules_test.cpp session_test.cpp $<TARGET_OBJECTS:survivors>
                 USES vitrine::engine vitrine::diagnosis vitrine::test_support)
target_include_directories(survivors_test PRIVATE ${PROJECT_SOURCE_DIR}/examples)
