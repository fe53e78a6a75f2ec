vitrine_add_module(text SOURCES classic_locale.cpp decimal.cpp encoding.cpp text.cpp)
