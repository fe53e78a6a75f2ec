vitrine_add_module(host_link SOURCES link.cpp message.cpp USES vitrine::text vitrine::wire)
