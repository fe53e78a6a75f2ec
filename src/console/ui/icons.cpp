#include "console/ui/icons.hpp"
#include "console/ui/text.hpp"

#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>
#include <algorithm>

namespace vitrine::app {
namespace {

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
      QString::asprintf("icon %p %x %d %g", static_cast<const void*>(icon.svg.data()), color.rgb(),
                        size, pixel_ratio);
  QPixmap pixmap;
  if (size <= 0 || QPixmapCache::find(key, &pixmap)) return pixmap;
  const QString svg =
      QString(
          "<svg viewBox='0 0 16 16'><g color='%1' fill='none' stroke='%1' stroke-width='1.25' "
          "stroke-linecap='round' stroke-linejoin='round'>%2</g></svg>")
          .arg(color.name(), to_qt(icon.svg));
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
