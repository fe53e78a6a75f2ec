find_package(SDL2 REQUIRED)
vitrine_add_test(runtime SOURCES input_test.cpp sound_test.cpp transform_test.cpp window_test.cpp
                 USES vitrine::runtime vitrine::test_support SDL2::SDL2)
