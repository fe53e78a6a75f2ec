vitrine_add_module(editor_link SOURCES shared_memory.cpp type_list.cpp value_check.cpp
                   USES vitrine::document vitrine::geometry vitrine::host_link)
