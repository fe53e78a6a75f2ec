find_program(VITRINE_GDB gdb)

vitrine_add_program(debuggee SOURCES debuggee.cpp USES vitrine::ecs)
target_compile_options(debuggee PRIVATE -O0 -g2 -fno-eliminate-unused-debug-types
  $<IF:$<CXX_COMPILER_ID:GNU>,-femit-class-debug-always,-fstandalone-debug>)

vitrine_add_test(debuggers SOURCES printers_test.cpp USES vitrine::test_support)
target_compile_definitions(debuggers_test PRIVATE GDB="${VITRINE_GDB}"
                           DEBUGGEE="$<TARGET_FILE:debuggee>")
add_dependencies(debuggers_test debuggee)
