#pragma once

#include <QIcon>
#include <QPixmap>
#include <string_view>

#include "console/ui/theme.hpp"

namespace vitrine::app {

// Icon::add and the rest are SVG strokes on a grid of 16 by 16.
struct Icon {
  struct Strokes {
    std::string_view svg;
  };

  constexpr Icon(Strokes strokes = {}) : svg(strokes.svg) {}
  bool operator==(const Icon&) const = default;

  std::string_view svg;

  // clang-format off
  static constexpr Strokes none{};
  static constexpr Strokes blank{" "};  // Takes the room of an icon.
  static constexpr Strokes add{"<path d='M8 3v10M3 8h10'/>"};
  static constexpr Strokes archetype{"<path d='M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3'/>"};
  static constexpr Strokes ascending{"<path d='M8 13V3M4.5 6.5L8 3l3.5 3.5'/>"};
  static constexpr Strokes back{"<path d='M13 8H3M7 4L3 8l4 4'/>"};
  static constexpr Strokes bookmark{"<path d='M4 2.5h8v11l-4-3-4 3z'/>"};
  static constexpr Strokes breakpoint{"<path d='M5.6 2.2h4.8l3.4 3.4v4.8l-3.4 3.4H5.6l-3.4-3.4V5.6zM5.5 8h5'/>"};
  static constexpr Strokes bug{"<rect x='5' y='4.5' width='6' height='9' rx='3'/><path d='M6 2.5l1 2M10 2.5l-1 2M2.5 5.5L5 7M13.5 5.5L11 7M2 9.3h3M11 9.3h3M3 13.5l2.3-2M13 13.5l-2.3-2'/>"};
  static constexpr Strokes build{"<path d='M2.5 13.5l6-6M6.5 4L9 1.7l5.3 5.3L12 9.5z'/>"};
  static constexpr Strokes camera{"<rect x='1.5' y='4' width='9' height='8' rx='1.5'/><path d='M10.5 7l4-2.2v6.4l-4-2.2'/>"};
  static constexpr Strokes changed{"<path d='M8 3l5.5 10h-11z'/>"};
  static constexpr Strokes check{"<path d='M3 8.5l3.5 3.5L13 4.5'/>"};
  static constexpr Strokes checked{"<rect x='2.5' y='2.5' width='11' height='11' rx='2'/><path d='M5 8l2.2 2.2L11 6'/>"};
  static constexpr Strokes close{"<path d='M4 4l8 8M12 4l-8 8'/>"};
  static constexpr Strokes collapse_all{"<path d='M4.5 2.5L8 6l3.5-3.5M4.5 13.5L8 10l3.5 3.5'/>"};
  static constexpr Strokes collapsed{"<path d='M6.5 4.5L10 8l-3.5 3.5'/>"};
  static constexpr Strokes columns{"<rect x='2' y='2.5' width='12' height='11' rx='1.5'/><path d='M6 2.5v11M10 2.5v11'/>"};
  static constexpr Strokes component{"<path d='M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5L8 8l5.5-3M8 8v6'/>"};
  static constexpr Strokes copy{"<rect x='5.5' y='5.5' width='8' height='8' rx='1.5'/><path d='M2.5 10.5v-6a2 2 0 0 1 2-2h6'/>"};
  static constexpr Strokes cube{"<path d='M2.5 5.5h8v8h-8zM2.5 5.5l3-3h8v8l-3 3M10.5 5.5l3-3'/>"};
  static constexpr Strokes descending{"<path d='M8 3v10M4.5 9.5L8 13l3.5-3.5'/>"};
  static constexpr Strokes destroy{"<path d='M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9'/>"};
  static constexpr Strokes diff{"<path d='M8 2.5v7M4.5 6h7M4.5 13h7'/>"};
  static constexpr Strokes doctor{"<path d='M6 2.5h4V6h3.5v4H10v3.5H6V10H2.5V6H6z'/>"};
  static constexpr Strokes edit{"<path d='M2.5 13.5l.7-3.2L11 2.5 13.5 5l-7.8 7.8zM9.5 4L12 6.5'/>"};
  static constexpr Strokes error{"<circle cx='8' cy='8' r='6'/><path d='M6 6l4 4M10 6l-4 4'/>"};
  static constexpr Strokes expanded{"<path d='M4.5 6.5L8 10l3.5-3.5'/>"};
  static constexpr Strokes export_rows{"<path d='M8 10V2.5M5 5.5l3-3 3 3M2.5 11v2.5h11V11'/>"};
  static constexpr Strokes file{"<path d='M3.5 2h5.5l3.5 3.5V14h-9zM9 2v3.5h3.5'/>"};
  static constexpr Strokes filter{"<path d='M2 3h12L9.5 8.5V13l-3-1.5v-3z'/>"};
  static constexpr Strokes fit{"<path d='M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10'/>"};
  static constexpr Strokes forward{"<path d='M3 8h10M9 4l4 4-4 4'/>"};
  static constexpr Strokes game{"<circle cx='8' cy='8' r='2' fill='currentColor'/><path d='M4 4a5.7 5.7 0 0 0 0 8M12 4a5.7 5.7 0 0 1 0 8'/>"};
  static constexpr Strokes globe{"<circle cx='8' cy='8' r='6'/><ellipse cx='8' cy='8' rx='2.6' ry='6'/><path d='M2 8h12'/>"};
  static constexpr Strokes gone{"<circle cx='8' cy='8' r='5.5'/><path d='M4.2 11.8l7.6-7.6'/>"};
  static constexpr Strokes grid{"<path d='M5.5 2v12M10.5 2v12M2 5.5h12M2 10.5h12'/>"};
  static constexpr Strokes grip{"<path stroke-width='1.7' d='M6 4h.01M10 4h.01M6 8h.01M10 8h.01M6 12h.01M10 12h.01'/>"};
  static constexpr Strokes hierarchy{"<rect x='2' y='2' width='5' height='3' rx='1'/><path d='M4.5 5v7.5H9M4.5 8H9M11 8h3M11 12.5h3'/>"};
  static constexpr Strokes histogram{"<path d='M2 13.5h12M4 11V8M6.7 11V3M9.3 11V5.5M12 11V9'/>"};
  static constexpr Strokes history{"<circle cx='8' cy='8' r='6'/><path d='M8 4.5V8l2.5 1.5'/>"};
  static constexpr Strokes image{"<rect x='2' y='2.5' width='12' height='11' rx='1.5'/><path d='M2 11l3.5-3.5 3 3 2-2L14 12M10.5 5.7h.01'/>"};
  static constexpr Strokes info{"<circle cx='8' cy='8' r='6'/><path d='M8 7.5V11M8 5h.01'/>"};
  static constexpr Strokes inspector{"<path d='M2 4.5h2.5M8 4.5h6M2 11.5h6M11.5 11.5H14'/><circle cx='6.2' cy='4.5' r='1.7'/><circle cx='9.8' cy='11.5' r='1.7'/>"};
  static constexpr Strokes keyboard{"<rect x='1.5' y='4' width='13' height='8' rx='1.5'/><path d='M4.5 6.7h.01M8 6.7h.01M11.5 6.7h.01M5.5 9.5h5'/>"};
  static constexpr Strokes light{"<circle cx='8' cy='8' r='2.7'/><path d='M8 1.5V3M8 13v1.5M1.5 8H3M13 8h1.5M3.4 3.4l1 1M11.6 11.6l1 1M3.4 12.6l1-1M11.6 4.4l1-1'/>"};
  static constexpr Strokes link{"<path d='M6.5 9.5l3-3M7 4.5l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 0 1 3.5 8l1-1'/>"};
  static constexpr Strokes live{"<path d='M1.5 8h3l2-5 3 10 2-5h3'/>"};
  static constexpr Strokes lock{"<rect x='3.5' y='7' width='9' height='6.5' rx='1.5'/><path d='M5.5 7V5a2.5 2.5 0 0 1 5 0v2'/>"};
  static constexpr Strokes log{"<path d='M2.5 4h11M2.5 8h11M2.5 12h7'/>"};
  static constexpr Strokes logo{"<rect x='2' y='2' width='12' height='12' rx='2.5'/><path stroke-width='1.6' d='M5.2 5.5L8 11l2.8-5.5'/>"};
  static constexpr Strokes map{"<path d='M2.5 2v11.5H14'/><path stroke-width='2' d='M6 10h.01M7 5.5h.01M10 8.5h.01M12 4h.01'/>"};
  static constexpr Strokes more{"<path stroke-width='2' d='M3.5 8h.01M8 8h.01M12.5 8h.01'/>"};
  static constexpr Strokes move{"<path d='M8 1.5v13M1.5 8h13M6 3.5l2-2 2 2M6 12.5l2 2 2-2M3.5 6l-2 2 2 2M12.5 6l2 2-2 2'/>"};
  static constexpr Strokes object{"<circle cx='8' cy='8' r='2.2'/><path d='M8 2.5v1.5M8 12v1.5M2.5 8H4M12 8h1.5'/>"};
  static constexpr Strokes open{"<path d='M2 12.5v-9h4L7.5 5H14v7.5z'/>"};
  static constexpr Strokes package{"<path d='M2 2.5h12v3H2zM3 5.5v8h10v-8M6.5 8.2h3'/>"};
  static constexpr Strokes pause{"<path stroke-width='2' d='M5.5 3.5v9M10.5 3.5v9'/>"};
  static constexpr Strokes plot{"<path d='M2.5 2v11.5H14M5 10l2.5-3.5 2.5 2L13.5 4'/>"};
  static constexpr Strokes pointer{"<path d='M4 2.5l8.5 6-4 .8-2 4z'/>"};
  static constexpr Strokes prefab{"<path d='M8 2l5.5 3v6L8 14l-5.5-3V5zM8 8v6'/><path fill='currentColor' d='M8 2l5.5 3L8 8 2.5 5z'/>"};
  static constexpr Strokes previous_frame{"<path d='M12.5 3.5L6 8l6.5 4.5zM3.5 3.5v9'/>"};
  static constexpr Strokes previous_system{"<path d='M13.5 9A5.5 5.5 0 0 0 3 7.5M2.5 4v3.7h3.7'/><circle cx='8' cy='12' r='1.2' fill='currentColor'/>"};
  static constexpr Strokes record{"<circle cx='8' cy='8' r='6'/><circle cx='8' cy='8' r='2.6' fill='currentColor'/>"};
  static constexpr Strokes redo{"<path d='M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h2'/>"};
  static constexpr Strokes remove{"<path d='M3 8h10'/>"};
  static constexpr Strokes resource{"<ellipse cx='8' cy='4' rx='5' ry='2'/><path d='M3 4v8c0 2.7 10 2.7 10 0V4M3 8c0 2.7 10 2.7 10 0'/>"};
  static constexpr Strokes resume{"<path d='M4.5 3l8.5 5-8.5 5z'/>"};
  static constexpr Strokes rewind{"<path d='M7.5 4L2 8l5.5 4zM13.5 4L8 8l5.5 4z'/>"};
  static constexpr Strokes rotate{"<path d='M13.5 8a5.5 5.5 0 1 1-2-4.2M12 1.5v3H9'/>"};
  static constexpr Strokes save{"<path d='M8 2.5V10M5 7l3 3 3-3M2.5 11v2.5h11V11'/>"};
  static constexpr Strokes scale{"<path d='M2.5 8.5h5v5h-5zM7.5 8.5l6-6M9.5 2.5h4v4'/>"};
  static constexpr Strokes script{"<path d='M5 4.5L1.5 8 5 11.5M11 4.5L14.5 8 11 11.5M9.2 3L6.8 13'/>"};
  static constexpr Strokes search{"<circle cx='7' cy='7' r='4.5'/><path d='M10.5 10.5l3 3'/>"};
  static constexpr Strokes snap{"<path d='M3 2.5h3V8a2 2 0 0 0 4 0V2.5h3V8A5 5 0 0 1 3 8zM3 5h3M10 5h3'/>"};
  static constexpr Strokes snapshot{"<path d='M2 5h2.7L6 3h4l1.3 2H14v8H2z'/><circle cx='8' cy='8.7' r='2.2'/>"};
  static constexpr Strokes sound{"<path d='M2 6h2.5L8 3v10l-3.5-3H2zM10.5 6a3 3 0 0 1 0 4M12.3 4a5.7 5.7 0 0 1 0 8'/>"};
  static constexpr Strokes step_frame{"<path d='M3.5 3.5L10 8l-6.5 4.5zM12.5 3.5v9'/>"};
  static constexpr Strokes step_system{"<path d='M2.5 9a5.5 5.5 0 0 1 10.5-1.5M13.5 4v3.7H9.8'/><circle cx='8' cy='12' r='1.2' fill='currentColor'/>"};
  static constexpr Strokes stop{"<rect x='3.5' y='3.5' width='9' height='9' rx='1.2'/>"};
  static constexpr Strokes system{"<path d='M9 2L3.5 9H8l-1 5 5.5-7H8z'/>"};
  static constexpr Strokes table{"<rect x='2' y='2.5' width='12' height='11' rx='1.5'/><path d='M2 6h12M2 9.7h12M6 6v7.5'/>"};
  static constexpr Strokes tag{"<path d='M2.5 2.5H8l6 6L8.5 14l-6-6zM5.5 5.5h.01'/>"};
  static constexpr Strokes tear_out{"<path d='M6.5 3.5h-3v9h9v-3M9.5 3H13v3.5M13 3L8 8'/>"};
  static constexpr Strokes text{"<path d='M3 4.5V3h10v1.5M8 3v10M6 13h4'/>"};
  static constexpr Strokes theme{"<circle cx='8' cy='8' r='5.5'/><path fill='currentColor' d='M8 2.5a5.5 5.5 0 0 1 0 11z'/>"};
  static constexpr Strokes unchecked{"<rect x='2.5' y='2.5' width='11' height='11' rx='2'/>"};
  static constexpr Strokes undo{"<path d='M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H8'/>"};
  static constexpr Strokes unfilter{"<path d='M1.5 3h10L8 7.5v6L5 12V7.5zM11 9.5l3.5 3.5M14.5 9.5L11 13'/>"};
  static constexpr Strokes warning{"<path d='M8 2.2l6.3 11.3H1.7zM8 6.5v3M8 11.5h.01'/>"};
  static constexpr Strokes watch{"<path d='M1.5 8c3-6 10-6 13 0-3 6-10 6-13 0z'/><circle cx='8' cy='8' r='1.8'/>"};
  // clang-format on
};

// An icon that follows the theme, and is sharp at any size.
[[nodiscard]] QIcon themed_icon(Icon icon, Tone tone = Tone::normal);
[[nodiscard]] QPixmap icon_pixmap(Icon icon, const QColor& color, int size, qreal pixel_ratio);

}  // namespace vitrine::app
