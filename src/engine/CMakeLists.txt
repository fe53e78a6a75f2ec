vitrine_add_module(engine
  SOURCES drawing.cpp frame_timer.cpp loop.cpp scene_switch.cpp setup.cpp
  USES vitrine::vitrine vitrine::runtime vitrine::collision vitrine::canvas vitrine::scene)
foreach(part render)
  if(TARGET vitrine::${part})
    target_link_libraries(vitrine_engine PUBLIC vitrine::${part})
    target_compile_definitions(vitrine_engine PRIVATE VITRINE_HAS_${part})
  endif()
endforeach()
