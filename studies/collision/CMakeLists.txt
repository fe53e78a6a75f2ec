find_package(CLI11 REQUIRED)
find_package(EnTT QUIET)

add_library(collision_study_scene STATIC
  counters.cpp scenes.cpp world_simulation.cpp designs/catalogue.cpp designs/i7_engine.cpp
  designs/plain_objects.cpp
  designs/i1_relationships.cpp designs/i2_non_fragmenting.cpp designs/i3_record_entity.cpp
  designs/i4_record_list.cpp designs/i5_per_cell.cpp designs/i6_per_entity.cpp
  designs/cell_grid.cpp designs/record_list.cpp)
vitrine_configure_target(collision_study_scene)
target_include_directories(collision_study_scene PUBLIC .)
target_link_libraries(collision_study_scene PUBLIC vitrine::collision)
# No design gets more inlined than another by the luck of its batch.
set_target_properties(collision_study_scene PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
if(EnTT_FOUND)
  target_sources(collision_study_scene PRIVATE designs/on_entt.cpp)
  set_source_files_properties(designs/on_entt.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(collision_study_scene PRIVATE EnTT::EnTT)
  target_compile_definitions(collision_study_scene PRIVATE STUDY_HAS_ENTT)
endif()

vitrine_add_program(collision_study SOURCES main.cpp
                    USES collision_study_scene vitrine::vitrine CLI11::CLI11)
