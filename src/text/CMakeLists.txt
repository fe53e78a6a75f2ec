vitrine_add_module(text SOURCES encoding.cpp text.cpp)
