find_package(SDL2 2.0.18 REQUIRED)
set(plain_sources controls.cpp input.cpp input_script.cpp log.cpp mixer.cpp random.cpp
                  sound_system.cpp)
set(sdl_sources data_folder.cpp gamepads.cpp speakers.cpp window.cpp)
vitrine_add_module(runtime
  SOURCES ${plain_sources} ${sdl_sources}
  USES vitrine::placement vitrine::probe vitrine::assets vitrine::text)
target_link_libraries(vitrine_runtime PRIVATE SDL2::SDL2)
# SDL's macros must not reach the other files.
set_target_properties(vitrine_runtime PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${plain_sources} PROPERTIES UNITY_GROUP plain)
set_source_files_properties(${sdl_sources} PROPERTIES UNITY_GROUP sdl)
if(NOT MSVC)
  # Fused multiply-add would round differently on the processors that have it.
  target_compile_options(vitrine_runtime PRIVATE -ffp-contract=off)
endif()
