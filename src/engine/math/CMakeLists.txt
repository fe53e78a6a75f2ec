find_package(glm REQUIRED)

vitrine_add_module(geometry SOURCES math.cpp projection.cpp USES vitrine::reflect glm::glm)
if(NOT MSVC)
  # Fused multiply-add would round differently on the processors that have it.
  target_compile_options(vitrine_geometry PRIVATE -ffp-contract=off)
endif()
