find_package(glm REQUIRED)

# math.hpp and transform.hpp alone, for modules that need no window or sound.
vitrine_add_module(math SOURCES math.cpp USES vitrine::ecs glm::glm)
