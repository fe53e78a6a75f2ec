# vitrine::vitrine is the whole game side: the ECS, the probe, and what joins them.
if(NOT VITRINE_PROBE)
  vitrine_add_module(vitrine SOURCES no_attachment.cpp world_source.cpp
                     USES vitrine::ecs vitrine::probe)
  return()
endif()

vitrine_add_module(vitrine SOURCES world_attachment.cpp world_hints.cpp world_source.cpp
                   USES vitrine::ecs vitrine::probe)
if(VITRINE_INSTALL OR VITRINE_BUILD_TESTS)
  # What find_package puts in its place, for a project that sets VITRINE_PROBE to OFF.
  vitrine_add_module(no_attachment SOURCES no_attachment.cpp world_source.cpp
                     USES vitrine::ecs vitrine::no_probe)
endif()
