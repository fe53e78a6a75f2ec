vitrine_add_module(collision
  SOURCES bodies.cpp geometry.cpp grid.cpp install.cpp pairs.cpp publisher.cpp solver.cpp
          spatial_index.cpp
  USES vitrine::placement)
# A system inlines all that it can see, once for each instruction set.
set_source_files_properties(install.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT MSVC)
  # Fused multiply-add would round differently on the processors that have it.
  target_compile_options(vitrine_collision PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)
endif()
