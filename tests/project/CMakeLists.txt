vitrine_add_test(project_docs SOURCES docs_test.cpp markdown.cpp)
target_compile_definitions(project_docs_test PRIVATE VITRINE_CHECKOUT="${PROJECT_SOURCE_DIR}")
include(layers.cmake)
