vitrine_add_test(value SOURCES field_path_test.cpp keys_test.cpp path_test.cpp USES vitrine::value)
