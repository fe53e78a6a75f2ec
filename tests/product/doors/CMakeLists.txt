vitrine_add_test(doors SOURCES awkward_values_test.cpp
  USES vitrine::c vitrine::script vitrine::editing vitrine::formats vitrine::test_support)
