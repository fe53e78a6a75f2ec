vitrine_add_module(editor_link SOURCES link.cpp message.cpp shared_memory.cpp type_list.cpp
                   USES vitrine::document vitrine::geometry vitrine::wire)
