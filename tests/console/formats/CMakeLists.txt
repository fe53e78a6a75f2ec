find_package(nlohmann_json REQUIRED)

vitrine_add_test(formats SOURCES json_test.cpp files_test.cpp
                 USES vitrine::formats vitrine::test_snapshots nlohmann_json::nlohmann_json)

vitrine_add_test(formats_vecs
  SOURCES vecs_messages_test.cpp vecs_snapshot_test.cpp vecs_type_name_test.cpp
  USES vitrine::formats vitrine::test_support)
