add_subdirectory(canvas)

find_package(Vulkan REQUIRED)
find_program(VITRINE_GLSLC glslc HINTS $ENV{VULKAN_SDK}/bin REQUIRED)

set(compiled_shaders)
set(arrays)
foreach(shader line.vert line.frag mesh.vert mesh.frag outline.frag quad.vert quad.frag screen.vert
               shadow.frag silhouette.vert silhouette.frag sky.frag smooth_edges.frag)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader})
  set(words ${CMAKE_CURRENT_BINARY_DIR}/${shader}.inc)
  add_custom_command(OUTPUT ${words} DEPENDS ${source} DEPFILE ${words}.d VERBATIM
    COMMAND ${VITRINE_GLSLC} --target-env=vulkan1.1 -Werror -mfmt=num -MD -MF ${words}.d
            -o ${words} ${source})
  list(APPEND compiled_shaders ${words})
  string(REPLACE . _ name ${shader})
  string(APPEND arrays "constexpr std::uint32_t ${name}[] = {\n#include \"${shader}.inc\"\n};\n")
endforeach()
file(CONFIGURE OUTPUT shaders.inc CONTENT "${arrays}")

set(world_sources lighting.cpp lines.cpp mesh_batcher.cpp mesh_styles.cpp picker.cpp viewpoint.cpp)
set(vulkan_sources vulkan/allocator.cpp vulkan/device.cpp vulkan/device_assets.cpp vulkan/memory.cpp
                   vulkan/painter.cpp vulkan/pipelines.cpp vulkan/renderer.cpp vulkan/swapchain.cpp)
vitrine_add_module(render
  SOURCES ${world_sources} ${vulkan_sources} ${compiled_shaders}
  USES vitrine::canvas vitrine::geometry ${CMAKE_DL_LIBS})
# Only the headers: the library is opened when a picture is wanted, so a headless game needs none.
target_include_directories(vitrine_render SYSTEM PRIVATE ${Vulkan_INCLUDE_DIRS})
target_include_directories(vitrine_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# So that Vulkan's big headers are read once.
set_target_properties(vitrine_render PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${world_sources} PROPERTIES UNITY_GROUP world)
set_source_files_properties(${vulkan_sources} PROPERTIES UNITY_GROUP vulkan)
