vitrine_add_module(reflect
  SOURCES composite_operations.cpp found_members.cpp member_dump.cpp objects.cpp renamed_types.cpp
          runtime_containers.cpp runtime_shared.cpp inline_namespaces.cpp runtime_type.cpp
          signature_text.cpp type_builder.cpp type_info.cpp type_name.cpp wide_text.cpp
  USES vitrine::base Threads::Threads)
