vitrine_add_module(text SOURCES decimal.cpp encoding.cpp text.cpp)
