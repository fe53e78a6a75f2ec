vitrine_add_test(collision SOURCES contacts_test.cpp queries_test.cpp property_test.cpp
                 USES vitrine::collision)
