find_package(SDL2 2.0.18 REQUIRED)
vitrine_add_module(runtime
  SOURCES controls.cpp input.cpp input_script.cpp log.cpp mixer.cpp random.cpp sdl.cpp
          sound_system.cpp transforms.cpp
  USES vitrine::placement vitrine::probe vitrine::assets vitrine::text)
target_link_libraries(vitrine_runtime PRIVATE SDL2::SDL2)
set_source_files_properties(sdl.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT MSVC)
  # Fused multiply-add would round differently on the processors that have it.
  target_compile_options(vitrine_runtime PRIVATE -ffp-contract=off)
endif()
