vitrine_add_test(probe SOURCES field_path_test.cpp heap_size_test.cpp stepper_test.cpp
                 USES vitrine::probe)
