# Quoting, encodings and spelling, which both the console and the engine's files need.
vitrine_add_module(text SOURCES ../analysis/text.cpp ../formats/text_encoding.cpp)
