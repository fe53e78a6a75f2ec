vitrine_add_test(reflect
  SOURCES description_test.cpp fields_test.cpp lifetime_test.cpp names_test.cpp
  USES vitrine::reflect)
