find_package(JPEG REQUIRED)
vitrine_add_test(assets SOURCES decoders_test.cpp library_test.cpp built_in_test.cpp
                 USES vitrine::assets vitrine::test_support JPEG::JPEG)
