vitrine_add_module(placement SOURCES interpolation.cpp placement.cpp transforms.cpp
                   USES vitrine::ecs vitrine::geometry)
if(NOT MSVC)
  # Fused multiply-add would round differently on the processors that have it.
  target_compile_options(vitrine_placement PRIVATE -ffp-contract=off)
endif()
