#include "console/ui/widgets/banner.hpp"

#include <QEvent>
#include <QLabel>
#include <QPainter>
#include <algorithm>

#include "console/ui/icons.hpp"
#include "console/ui/text.hpp"
#include "console/ui/widgets/assembly.hpp"

namespace vitrine::app {
namespace {

constexpr int banner_icon_room = 40;

}  // namespace

Banner::Banner(QWidget& window) : QFrame(&window), text_(wrapped_label("Problem")) {
  arrange<QHBoxLayout>(this, {.margins = {banner_icon_room, 12, banner_icon_room, 12}}, {text_});
  setCursor(Qt::PointingHandCursor);
  setToolTip("Dismiss (Ctrl+.)");
  window.installEventFilter(this);
  hide();
}

void Banner::show_message(Tone tone, const QString& text) {
  constexpr qsizetype longest = 1000;
  tone_ = tone;
  text_->setText(text.left(longest));
  place();
  show();
  raise();
  update();
}

void Banner::place() {
  const QSize room = parentWidget()->size();
  const int wanted = fontMetrics().horizontalAdvance(text_->text()) + 2 * banner_icon_room + 8;
  const int wide = std::min({wanted, 760, room.width() - 32});
  const int high = layout()->heightForWidth(wide);
  setGeometry((room.width() - wide) / 2, room.height() - high - 48, wide, high);
}

bool Banner::eventFilter(QObject*, QEvent* event) {
  if (event->type() == QEvent::Resize) place();
  return false;
}

void Banner::paintEvent(QPaintEvent*) {
  const Colors& c = colors();
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(c.of(tone_));
  painter.setBrush(current_theme() == Theme::dark ? c.raised : c.base);
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
  const Icon icon = tone_ == Tone::danger ? Icon::error : Icon::warning;
  painter.drawPixmap(14, height() / 2 - 8, icon_pixmap(icon, c.of(tone_), 16, devicePixelRatioF()));
  painter.drawPixmap(width() - 26, height() / 2 - 7,
                     icon_pixmap(Icon::close, c.dim, 14, devicePixelRatioF()));
}

}  // namespace vitrine::app
