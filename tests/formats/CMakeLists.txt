
vitrine_add_test(formats_vecs
  SOURCES vecs_messages_test.cpp vecs_snapshot_test.cpp vecs_type_name_test.cpp
  USES vitrine::formats vitrine::test_support)
