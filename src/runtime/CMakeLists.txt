find_package(glm REQUIRED)

# With no World, for the editor.
vitrine_add_module(geometry SOURCES math.cpp USES vitrine::reflect glm::glm)
# math.hpp and transform.hpp alone, for modules that need no window or sound.
vitrine_add_module(math SOURCES placement.cpp USES vitrine::ecs vitrine::geometry)

find_package(SDL2 2.0.18 REQUIRED)
vitrine_add_module(runtime
  SOURCES controls.cpp input.cpp input_script.cpp log.cpp mixer.cpp random.cpp sdl.cpp
          sound_system.cpp transforms.cpp
  USES vitrine::math vitrine::probe vitrine::assets vitrine::text)
target_link_libraries(vitrine_runtime PRIVATE SDL2::SDL2)
set_source_files_properties(sdl.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT MSVC)
  # Fused multiply-add would round differently on the processors that have it.
  target_compile_options(vitrine_geometry PRIVATE -ffp-contract=off)
  target_compile_options(vitrine_math PRIVATE -ffp-contract=off)
  target_compile_options(vitrine_runtime PRIVATE -ffp-contract=off)
endif()
