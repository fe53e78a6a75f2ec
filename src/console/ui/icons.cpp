#include "console/ui/icons.hpp"

#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>
#include <algorithm>

namespace vitrine::app {
namespace {

// SVG strokes on a grid of 16 by 16.
const char* icon_shapes(Icon icon) {
  // clang-format off
  switch (icon) {
    case Icon::none: case Icon::blank: break;
    case Icon::add: return "<path d='M8 3v10M3 8h10'/>";
    case Icon::archetype: return "<path d='M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3'/>";
    case Icon::ascending: return "<path d='M8 13V3M4.5 6.5L8 3l3.5 3.5'/>";
    case Icon::back: return "<path d='M13 8H3M7 4L3 8l4 4'/>";
    case Icon::bookmark: return "<path d='M4 2.5h8v11l-4-3-4 3z'/>";
    case Icon::breakpoint: return "<path d='M5.6 2.2h4.8l3.4 3.4v4.8l-3.4 3.4H5.6l-3.4-3.4V5.6zM5.5 8h5'/>";
    case Icon::bug: return "<rect x='5' y='4.5' width='6' height='9' rx='3'/><path d='M6 2.5l1 2M10 2.5l-1 2M2.5 5.5L5 7M13.5 5.5L11 7M2 9.3h3M11 9.3h3M3 13.5l2.3-2M13 13.5l-2.3-2'/>";
    case Icon::build: return "<path d='M2.5 13.5l6-6M6.5 4L9 1.7l5.3 5.3L12 9.5z'/>";
    case Icon::camera: return "<rect x='1.5' y='4' width='9' height='8' rx='1.5'/><path d='M10.5 7l4-2.2v6.4l-4-2.2'/>";
    case Icon::changed: return "<path d='M8 3l5.5 10h-11z'/>";
    case Icon::check: return "<path d='M3 8.5l3.5 3.5L13 4.5'/>";
    case Icon::checked: return "<rect x='2.5' y='2.5' width='11' height='11' rx='2'/><path d='M5 8l2.2 2.2L11 6'/>";
    case Icon::close: return "<path d='M4 4l8 8M12 4l-8 8'/>";
    case Icon::collapse_all: return "<path d='M4.5 2.5L8 6l3.5-3.5M4.5 13.5L8 10l3.5 3.5'/>";
    case Icon::collapsed: return "<path d='M6.5 4.5L10 8l-3.5 3.5'/>";
    case Icon::columns: return "<rect x='2' y='2.5' width='12' height='11' rx='1.5'/><path d='M6 2.5v11M10 2.5v11'/>";
    case Icon::component: return "<path d='M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5L8 8l5.5-3M8 8v6'/>";
    case Icon::copy: return "<rect x='5.5' y='5.5' width='8' height='8' rx='1.5'/><path d='M2.5 10.5v-6a2 2 0 0 1 2-2h6'/>";
    case Icon::cube: return "<path d='M2.5 5.5h8v8h-8zM2.5 5.5l3-3h8v8l-3 3M10.5 5.5l3-3'/>";
    case Icon::descending: return "<path d='M8 3v10M4.5 9.5L8 13l3.5-3.5'/>";
    case Icon::destroy: return "<path d='M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9'/>";
    case Icon::diff: return "<path d='M8 2.5v7M4.5 6h7M4.5 13h7'/>";
    case Icon::doctor: return "<path d='M6 2.5h4V6h3.5v4H10v3.5H6V10H2.5V6H6z'/>";
    case Icon::edit: return "<path d='M2.5 13.5l.7-3.2L11 2.5 13.5 5l-7.8 7.8zM9.5 4L12 6.5'/>";
    case Icon::error: return "<circle cx='8' cy='8' r='6'/><path d='M6 6l4 4M10 6l-4 4'/>";
    case Icon::expanded: return "<path d='M4.5 6.5L8 10l3.5-3.5'/>";
    case Icon::export_rows: return "<path d='M8 10V2.5M5 5.5l3-3 3 3M2.5 11v2.5h11V11'/>";
    case Icon::file: return "<path d='M3.5 2h5.5l3.5 3.5V14h-9zM9 2v3.5h3.5'/>";
    case Icon::filter: return "<path d='M2 3h12L9.5 8.5V13l-3-1.5v-3z'/>";
    case Icon::fit: return "<path d='M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10'/>";
    case Icon::forward: return "<path d='M3 8h10M9 4l4 4-4 4'/>";
    case Icon::game: return "<circle cx='8' cy='8' r='2' fill='currentColor'/><path d='M4 4a5.7 5.7 0 0 0 0 8M12 4a5.7 5.7 0 0 1 0 8'/>";
    case Icon::globe: return "<circle cx='8' cy='8' r='6'/><ellipse cx='8' cy='8' rx='2.6' ry='6'/><path d='M2 8h12'/>";
    case Icon::gone: return "<circle cx='8' cy='8' r='5.5'/><path d='M4.2 11.8l7.6-7.6'/>";
    case Icon::grid: return "<path d='M5.5 2v12M10.5 2v12M2 5.5h12M2 10.5h12'/>";
    case Icon::grip: return "<path stroke-width='1.7' d='M6 4h.01M10 4h.01M6 8h.01M10 8h.01M6 12h.01M10 12h.01'/>";
    case Icon::hierarchy: return "<rect x='2' y='2' width='5' height='3' rx='1'/><path d='M4.5 5v7.5H9M4.5 8H9M11 8h3M11 12.5h3'/>";
    case Icon::histogram: return "<path d='M2 13.5h12M4 11V8M6.7 11V3M9.3 11V5.5M12 11V9'/>";
    case Icon::history: return "<circle cx='8' cy='8' r='6'/><path d='M8 4.5V8l2.5 1.5'/>";
    case Icon::image: return "<rect x='2' y='2.5' width='12' height='11' rx='1.5'/><path d='M2 11l3.5-3.5 3 3 2-2L14 12M10.5 5.7h.01'/>";
    case Icon::info: return "<circle cx='8' cy='8' r='6'/><path d='M8 7.5V11M8 5h.01'/>";
    case Icon::inspector: return "<path d='M2 4.5h2.5M8 4.5h6M2 11.5h6M11.5 11.5H14'/><circle cx='6.2' cy='4.5' r='1.7'/><circle cx='9.8' cy='11.5' r='1.7'/>";
    case Icon::keyboard: return "<rect x='1.5' y='4' width='13' height='8' rx='1.5'/><path d='M4.5 6.7h.01M8 6.7h.01M11.5 6.7h.01M5.5 9.5h5'/>";
    case Icon::light: return "<circle cx='8' cy='8' r='2.7'/><path d='M8 1.5V3M8 13v1.5M1.5 8H3M13 8h1.5M3.4 3.4l1 1M11.6 11.6l1 1M3.4 12.6l1-1M11.6 4.4l1-1'/>";
    case Icon::link: return "<path d='M6.5 9.5l3-3M7 4.5l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 0 1 3.5 8l1-1'/>";
    case Icon::live: return "<path d='M1.5 8h3l2-5 3 10 2-5h3'/>";
    case Icon::lock: return "<rect x='3.5' y='7' width='9' height='6.5' rx='1.5'/><path d='M5.5 7V5a2.5 2.5 0 0 1 5 0v2'/>";
    case Icon::log: return "<path d='M2.5 4h11M2.5 8h11M2.5 12h7'/>";
    case Icon::logo: return "<rect x='2' y='2' width='12' height='12' rx='2.5'/><path stroke-width='1.6' d='M5.2 5.5L8 11l2.8-5.5'/>";
    case Icon::map: return "<path d='M2.5 2v11.5H14'/><path stroke-width='2' d='M6 10h.01M7 5.5h.01M10 8.5h.01M12 4h.01'/>";
    case Icon::more: return "<path stroke-width='2' d='M3.5 8h.01M8 8h.01M12.5 8h.01'/>";
    case Icon::move: return "<path d='M8 1.5v13M1.5 8h13M6 3.5l2-2 2 2M6 12.5l2 2 2-2M3.5 6l-2 2 2 2M12.5 6l2 2-2 2'/>";
    case Icon::object: return "<circle cx='8' cy='8' r='2.2'/><path d='M8 2.5v1.5M8 12v1.5M2.5 8H4M12 8h1.5'/>";
    case Icon::open: return "<path d='M2 12.5v-9h4L7.5 5H14v7.5z'/>";
    case Icon::package: return "<path d='M2 2.5h12v3H2zM3 5.5v8h10v-8M6.5 8.2h3'/>";
    case Icon::pause: return "<path stroke-width='2' d='M5.5 3.5v9M10.5 3.5v9'/>";
    case Icon::plot: return "<path d='M2.5 2v11.5H14M5 10l2.5-3.5 2.5 2L13.5 4'/>";
    case Icon::pointer: return "<path d='M4 2.5l8.5 6-4 .8-2 4z'/>";
    case Icon::prefab: return "<path d='M8 2l5.5 3v6L8 14l-5.5-3V5zM8 8v6'/><path fill='currentColor' d='M8 2l5.5 3L8 8 2.5 5z'/>";
    case Icon::previous_frame: return "<path d='M12.5 3.5L6 8l6.5 4.5zM3.5 3.5v9'/>";
    case Icon::previous_system: return "<path d='M13.5 9A5.5 5.5 0 0 0 3 7.5M2.5 4v3.7h3.7'/><circle cx='8' cy='12' r='1.2' fill='currentColor'/>";
    case Icon::record: return "<circle cx='8' cy='8' r='6'/><circle cx='8' cy='8' r='2.6' fill='currentColor'/>";
    case Icon::redo: return "<path d='M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h2'/>";
    case Icon::remove: return "<path d='M3 8h10'/>";
    case Icon::resource: return "<ellipse cx='8' cy='4' rx='5' ry='2'/><path d='M3 4v8c0 2.7 10 2.7 10 0V4M3 8c0 2.7 10 2.7 10 0'/>";
    case Icon::resume: return "<path d='M4.5 3l8.5 5-8.5 5z'/>";
    case Icon::rewind: return "<path d='M7.5 4L2 8l5.5 4zM13.5 4L8 8l5.5 4z'/>";
    case Icon::rotate: return "<path d='M13.5 8a5.5 5.5 0 1 1-2-4.2M12 1.5v3H9'/>";
    case Icon::save: return "<path d='M8 2.5V10M5 7l3 3 3-3M2.5 11v2.5h11V11'/>";
    case Icon::scale: return "<path d='M2.5 8.5h5v5h-5zM7.5 8.5l6-6M9.5 2.5h4v4'/>";
    case Icon::script: return "<path d='M5 4.5L1.5 8 5 11.5M11 4.5L14.5 8 11 11.5M9.2 3L6.8 13'/>";
    case Icon::search: return "<circle cx='7' cy='7' r='4.5'/><path d='M10.5 10.5l3 3'/>";
    case Icon::snap: return "<path d='M3 2.5h3V8a2 2 0 0 0 4 0V2.5h3V8A5 5 0 0 1 3 8zM3 5h3M10 5h3'/>";
    case Icon::snapshot: return "<path d='M2 5h2.7L6 3h4l1.3 2H14v8H2z'/><circle cx='8' cy='8.7' r='2.2'/>";
    case Icon::sound: return "<path d='M2 6h2.5L8 3v10l-3.5-3H2zM10.5 6a3 3 0 0 1 0 4M12.3 4a5.7 5.7 0 0 1 0 8'/>";
    case Icon::step_frame: return "<path d='M3.5 3.5L10 8l-6.5 4.5zM12.5 3.5v9'/>";
    case Icon::step_system: return "<path d='M2.5 9a5.5 5.5 0 0 1 10.5-1.5M13.5 4v3.7H9.8'/><circle cx='8' cy='12' r='1.2' fill='currentColor'/>";
    case Icon::stop: return "<rect x='3.5' y='3.5' width='9' height='9' rx='1.2'/>";
    case Icon::system: return "<path d='M9 2L3.5 9H8l-1 5 5.5-7H8z'/>";
    case Icon::table: return "<rect x='2' y='2.5' width='12' height='11' rx='1.5'/><path d='M2 6h12M2 9.7h12M6 6v7.5'/>";
    case Icon::tag: return "<path d='M2.5 2.5H8l6 6L8.5 14l-6-6zM5.5 5.5h.01'/>";
    case Icon::tear_out: return "<path d='M6.5 3.5h-3v9h9v-3M9.5 3H13v3.5M13 3L8 8'/>";
    case Icon::text: return "<path d='M3 4.5V3h10v1.5M8 3v10M6 13h4'/>";
    case Icon::theme: return "<circle cx='8' cy='8' r='5.5'/><path fill='currentColor' d='M8 2.5a5.5 5.5 0 0 1 0 11z'/>";
    case Icon::unchecked: return "<rect x='2.5' y='2.5' width='11' height='11' rx='2'/>";
    case Icon::undo: return "<path d='M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H8'/>";
    case Icon::unfilter: return "<path d='M1.5 3h10L8 7.5v6L5 12V7.5zM11 9.5l3.5 3.5M14.5 9.5L11 13'/>";
    case Icon::warning: return "<path d='M8 2.2l6.3 11.3H1.7zM8 6.5v3M8 11.5h.01'/>";
    case Icon::watch: return "<path d='M1.5 8c3-6 10-6 13 0-3 6-10 6-13 0z'/><circle cx='8' cy='8' r='1.8'/>";
  }
  // clang-format on
  return "";
}

class ThemedIconEngine : public QIconEngine {
 public:
  ThemedIconEngine(Icon icon, Tone tone) : icon_(icon), tone_(tone) {}

  QIconEngine* clone() const override { return new ThemedIconEngine(icon_, tone_); }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    const Colors& c = colors();
    const QColor color = mode == QIcon::Disabled ? c.faint
                         : state == QIcon::On    ? c.accent
                                                 : c.of(tone_);
    return icon_pixmap(icon_, color, std::min(size.width(), size.height()), 1);
  }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    const qreal ratio = painter->device()->devicePixelRatioF();
    painter->drawPixmap(rect, pixmap(rect.size() * ratio, mode, state));
  }

 private:
  Icon icon_;
  Tone tone_;
};

}  // namespace

QIcon themed_icon(Icon icon, Tone tone) {
  return icon == Icon::none ? QIcon() : QIcon(new ThemedIconEngine(icon, tone));
}

QPixmap icon_pixmap(Icon icon, const QColor& color, int size, qreal pixel_ratio) {
  const QString key =
      QString::asprintf("icon %d %x %d %g", static_cast<int>(icon), color.rgb(), size, pixel_ratio);
  QPixmap pixmap;
  if (size <= 0 || QPixmapCache::find(key, &pixmap)) return pixmap;
  const QString svg =
      QString(
          "<svg viewBox='0 0 16 16'><g color='%1' fill='none' stroke='%1' stroke-width='1.25' "
          "stroke-linecap='round' stroke-linejoin='round'>%2</g></svg>")
          .arg(color.name(), icon_shapes(icon));
  pixmap = QPixmap(QSize(size, size) * pixel_ratio);
  pixmap.fill(Qt::transparent);
  {
    QPainter painter(&pixmap);
    QSvgRenderer(svg.toUtf8()).render(&painter);
  }
  pixmap.setDevicePixelRatio(pixel_ratio);
  QPixmapCache::insert(key, pixmap);
  return pixmap;
}

}  // namespace vitrine::app
