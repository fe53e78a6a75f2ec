add_subdirectory(canvas)

vitrine_add_test(render SOURCES meshes_test.cpp views_test.cpp ../../support/keep_drivers_loaded.cpp
                 USES vitrine::render vitrine::test_support)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_program(VITRINE_XVFB Xvfb)
  find_program(VITRINE_OPENBOX openbox)
  target_sources(render_test PRIVATE window_test.cpp)
  target_compile_definitions(render_test PRIVATE VITRINE_XVFB="${VITRINE_XVFB}"
                                                 VITRINE_OPENBOX="${VITRINE_OPENBOX}")
endif()
