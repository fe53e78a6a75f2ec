find_package(CLI11 REQUIRED)
find_package(EnTT QUIET)

add_library(ecs_bench_report STATIC rows.cpp results.cpp table.cpp charts.cpp)
vitrine_configure_target(ecs_bench_report)
target_include_directories(ecs_bench_report PUBLIC .)

vitrine_add_program(ecs_bench SOURCES main.cpp runner.cpp
                    USES ecs_bench_report CLI11::CLI11 ${CMAKE_DL_LIBS})
target_compile_definitions(ecs_bench PRIVATE BENCH_CHART_FOLDER="${PROJECT_BINARY_DIR}/charts"
  "BENCH_CONTENDERS=$<JOIN:$<TARGET_GENEX_EVAL:ecs_bench,$<TARGET_PROPERTY:contenders>>,$<COMMA>>")

# Each contender is a library that ecs_bench loads. Its symbols are hidden, so that its calls are
# as direct as in a program.
function(vitrine_add_contender name source)
  set(target ecs_bench_${name})
  add_library(${target} MODULE contenders/${source}.cpp)
  vitrine_configure_target(${target})
  target_include_directories(${target} PRIVATE .)
  target_link_libraries(${target} PRIVATE ${ARGN})
  target_compile_options(${target} PRIVATE -ffp-contract=off)
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} UNITY_BUILD OFF
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  add_dependencies(ecs_bench ${target})
  set_property(TARGET ecs_bench APPEND PROPERTY contenders "\"$<TARGET_FILE:${target}>\"")
endfunction()

# An ECS is also measured in a debug build, and by how long compile/NAME_game.cpp takes to compile.
function(vitrine_add_ecs_contender name library include_folder)
  vitrine_add_contender(${name} ${name} ${library})
  target_compile_definitions(ecs_bench_${name} PRIVATE
    BENCH_COMPILER="'${CMAKE_CXX_COMPILER}' -I'${include_folder}'"
    BENCH_GAME="'${CMAKE_CURRENT_SOURCE_DIR}/compile/${name}_game.cpp'")

  vitrine_add_contender(${name}_debug ${name} ${library})
  target_compile_options(ecs_bench_${name}_debug PRIVATE -O0 -UNDEBUG -DBENCH_UNOPTIMISED)

  # Never built: it gives the lint the file's flags.
  add_library(ecs_bench_${name}_game OBJECT EXCLUDE_FROM_ALL compile/${name}_game.cpp)
  vitrine_configure_target(ecs_bench_${name}_game)
  target_link_libraries(ecs_bench_${name}_game PRIVATE ${library})
endfunction()

vitrine_add_ecs_contender(vitrine vitrine::ecs ${PROJECT_SOURCE_DIR}/include)
if(EnTT_FOUND)
  vitrine_add_ecs_contender(entt EnTT::EnTT $<TARGET_PROPERTY:EnTT::EnTT,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  message(STATUS "EnTT not found: ecs_bench will skip it")
endif()
vitrine_add_contender(arrays arrays)
vitrine_add_contender(objects objects)
