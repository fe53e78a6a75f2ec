vitrine_add_module(engine
  SOURCES drawing.cpp frame_timer.cpp loop.cpp scene_switch.cpp setup.cpp
  USES vitrine::vitrine vitrine::runtime vitrine::collision vitrine::canvas vitrine::scene
       vitrine::render)
