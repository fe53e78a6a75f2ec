vitrine_add_test(render_canvas SOURCES sprites_test.cpp steps_test.cpp text_test.cpp widgets_test.cpp
                 USES vitrine::canvas vitrine::test_support)
vitrine_add_test(render_canvas_pixels SOURCES pixels_test.cpp ../../../support/keep_drivers_loaded.cpp
                 USES vitrine::engine vitrine::test_support)
