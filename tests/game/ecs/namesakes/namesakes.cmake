# Several releases of one game, as programs, since each needs a catalog of types of its own.
set(namesakes ${CMAKE_CURRENT_LIST_DIR})
vitrine_add_test(ecs_namesakes SOURCES ${namesakes}/namesakes_test.cpp
                 USES vitrine::ecs vitrine::test_support)

foreach(part game door lamp chest gate twins sign other/door)
  string(REPLACE / _ name namesake_${part})
  add_library(${name} OBJECT ${namesakes}/${part}.cpp)
  vitrine_configure_target(${name})
  target_link_libraries(${name} PRIVATE vitrine::ecs)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  vitrine_build_quickly(${name})
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
endforeach()

function(add_namesake_release name)
  list(TRANSFORM ARGN REPLACE "(.+)" "$<TARGET_OBJECTS:namesake_\\1>" OUTPUT_VARIABLE objects)
  add_executable(namesakes_${name} $<TARGET_OBJECTS:namesake_game> ${objects})
  vitrine_configure_target(namesakes_${name})
  target_link_libraries(namesakes_${name} PRIVATE vitrine::ecs)
  add_dependencies(ecs_namesakes_test namesakes_${name})
  string(TOUPPER ${name} macro)
  target_compile_definitions(ecs_namesakes_test PRIVATE
                             RELEASE_${macro}="$<TARGET_FILE:namesakes_${name}>")
endfunction()

add_namesake_release(first door lamp twins)
add_namesake_release(relinked twins lamp door)
add_namesake_release(grown chest lamp sign door)
add_namesake_release(shrunk lamp)
add_namesake_release(renamed lamp gate)
add_namesake_release(folders other_door door)
add_namesake_release(distinct door sign)
