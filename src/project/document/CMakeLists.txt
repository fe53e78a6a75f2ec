vitrine_add_module(document
  SOURCES body.cpp document.cpp field_reader.cpp field_writer.cpp parser.cpp prefabs.cpp project.cpp
          scanner.cpp text_file.cpp writer.cpp
  USES vitrine::snapshot vitrine::text)
