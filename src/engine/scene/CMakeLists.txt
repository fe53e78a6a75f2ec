vitrine_add_module(scene SOURCES blueprint.cpp capture.cpp mirror.cpp scene.cpp type_names.cpp
                   USES vitrine::document vitrine::ecs)
