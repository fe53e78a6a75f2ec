#pragma once

#include <QFrame>

#include "console/ui/theme.hpp"

class QLabel;

namespace vitrine::app {

// A problem, shown over the bottom of a window until it is dismissed. It never takes the keyboard.
class Banner : public QFrame {
 public:
  explicit Banner(QWidget& window);

  void show_message(Tone tone, const QString& text);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent*) override { hide(); }

 private:
  void place();

  QLabel* text_;
  Tone tone_ = Tone::danger;
};

}  // namespace vitrine::app
