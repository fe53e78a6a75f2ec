find_package(simdjson REQUIRED)

vitrine_add_module(formats
  SOURCES
    files.cpp json_node.cpp json_object.cpp json_reader.cpp json_schema_reader.cpp json_shape.cpp
    json_syntax.cpp json_text.cpp json_value_reader.cpp json_value_writer.cpp json_writer.cpp
    output.cpp row_export.cpp text_table.cpp
    vecs_messages.cpp vecs_scanner.cpp vecs_snapshot.cpp vecs_table.cpp vecs_type_name.cpp
  USES vitrine::analysis)
target_link_libraries(vitrine_formats PRIVATE simdjson::simdjson)
