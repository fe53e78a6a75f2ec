vitrine_add_test(document SOURCES document_test.cpp project_test.cpp
                 USES vitrine::document vitrine::test_support)
