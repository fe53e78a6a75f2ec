# vitrine::vitrine is the whole game side: the ECS, the probe, and what joins them.
vitrine_add_module(vitrine SOURCES world_attachment.cpp world_hints.cpp world_source.cpp
                   USES vitrine::ecs vitrine::probe)
