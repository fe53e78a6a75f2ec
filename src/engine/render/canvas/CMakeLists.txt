vitrine_add_module(canvas
  SOURCES canvas.cpp debug_draw.cpp depth_order.cpp menus.cpp screen_painter.cpp systems.cpp
          text_block.cpp texture_set.cpp widget_layout.cpp world_painter.cpp
  USES vitrine::assets vitrine::runtime)
