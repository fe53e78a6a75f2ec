find_package(EnTT QUIET)

if(EnTT_FOUND AND TARGET vitrine::hub)
  vitrine_add_program(entt_bench SOURCES entt_bench.cpp
                      USES vitrine::probe vitrine::hub vitrine::analysis EnTT::EnTT)
else()
  message(STATUS "EnTT or the console is missing: entt_bench is skipped")
endif()

vitrine_add_program(vecs_bench SOURCES vecs_bench.cpp USES vitrine::vecs)
if(EnTT_FOUND)
  target_link_libraries(vecs_bench PRIVATE EnTT::EnTT)
  target_compile_definitions(vecs_bench PRIVATE BENCH_HAS_ENTT)
endif()
