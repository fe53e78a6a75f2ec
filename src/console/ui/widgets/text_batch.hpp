// Draws the thousand short texts of a table in a few calls. QPainter::drawText shapes each string
// anew, which alone would take most of a frame. Here ASCII is looked up glyph by glyph, and digits
// all get one width, so that numbers line up in any font. Other text takes Qt's general path.
#pragma once

#include <QColor>
#include <QFont>
#include <QFontMetrics>
#include <QList>
#include <QPointF>
#include <QRawFont>
#include <QRect>
#include <array>
#include <vector>

class QPainter;

namespace vitrine::app {

class TextBatch {
 public:
  explicit TextBatch(const QFont& font);

  [[nodiscard]] int width(const QString& text) const;
  // Queues one line, cut short with an ellipsis if it is too long for `box`.
  void add(const QRect& box, const QString& text, const QColor& color, bool align_right = false);
  void draw(QPainter& painter);

 private:
  struct Glyph {
    quint32 index = 0;
    qreal advance = 0;
    qreal inset = 0;
  };
  struct Run {
    QColor color;
    QList<quint32> glyphs;
    QList<QPointF> positions;
  };
  struct Shaped {
    QPoint origin;
    QString text;
    QColor color;
  };

  [[nodiscard]] bool is_simple(const QString& text) const;
  Run& run_of(const QColor& color);

  QFont font_;
  QFontMetrics metrics_;
  QRawFont raw_font_;
  std::array<Glyph, 128> ascii_;
  Glyph ellipsis_;
  std::vector<Run> runs_;
  std::vector<Shaped> shaped_;
};

}  // namespace vitrine::app
