vitrine_add_test(probe SOURCES heap_size_test.cpp stepper_test.cpp
                 USES vitrine::probe)
