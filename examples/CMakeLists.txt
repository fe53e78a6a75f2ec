vitrine_add_program(quickstart SOURCES quickstart/main.cpp USES vitrine::vitrine)
vitrine_add_program(stress SOURCES stress/main.cpp stress/keyboard.cpp USES vitrine::vitrine)
add_subdirectory(entt)
add_subdirectory(vecs)
