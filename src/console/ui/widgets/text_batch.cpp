#include "console/ui/widgets/text_batch.hpp"

#include <QGlyphRun>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "base/lists.hpp"

namespace vitrine::app {
namespace {

// More than fits any column, so that a huge string costs no more than a short one.
constexpr qsizetype longest_line = 600;

}  // namespace

TextBatch::TextBatch(const QFont& font)
    : font_(font), metrics_(font), raw_font_(QRawFont::fromFont(font)) {
  if (!raw_font_.isValid()) return;
  const auto glyph_of = [&](QChar character) {
    const QList<quint32> index = raw_font_.glyphIndexesForString(character);
    return Glyph{index.value(0), raw_font_.advancesForGlyphIndexes(index).value(0).x()};
  };
  for (char16_t code = ' '; code <= '~'; ++code) ascii_[code] = glyph_of(code);
  ellipsis_ = glyph_of(u'…');
  const qreal digit = std::max(ascii_['0'].advance, ascii_['4'].advance);
  for (char16_t code = '0'; code <= '9'; ++code) {
    ascii_[code].inset = (digit - ascii_[code].advance) / 2;
    ascii_[code].advance = digit;
  }
}

bool TextBatch::is_simple(const QString& text) const {
  return std::all_of(text.begin(), text.end(), [&](QChar character) {
    return character.unicode() < ascii_.size() && ascii_[character.unicode()].index != 0;
  });
}

int TextBatch::width(const QString& text) const {
  if (text.size() > longest_line) return width(text.left(longest_line));
  if (!is_simple(text)) return metrics_.horizontalAdvance(text) + 1;
  qreal width = 0;
  for (const QChar character : text) width += ascii_[character.unicode()].advance;
  return static_cast<int>(std::ceil(width));
}

TextBatch::Run& TextBatch::run_of(const QColor& color) {
  Run* known = first_with(runs_, &Run::color, color);
  return known ? *known : runs_.emplace_back(Run{color});
}

void TextBatch::add(const QRect& box, const QString& text, const QColor& color, bool align_right) {
  if (text.isEmpty() || box.width() <= 0) return;
  if (text.size() > longest_line) return add(box, text.left(longest_line), color, align_right);
  const int needed = width(text);
  const bool fits = needed <= box.width();
  const QPoint origin(align_right && fits ? box.left() + box.width() - needed : box.left(),
                      box.top() + (box.height() - metrics_.height()) / 2 + metrics_.ascent());
  if (!is_simple(text)) {
    shaped_.push_back({origin, metrics_.elidedText(text, Qt::ElideRight, box.width()), color});
    return;
  }
  Run& run = run_of(color);
  qreal x = origin.x();
  const auto append = [&](const Glyph& glyph) {
    run.glyphs.append(glyph.index);
    run.positions.append({x + glyph.inset, static_cast<qreal>(origin.y())});
    x += glyph.advance;
  };
  const qreal limit = box.left() + box.width() - ellipsis_.advance;
  for (const QChar character : text) {
    const Glyph& glyph = ascii_[character.unicode()];
    if (!fits && x + glyph.advance > limit) break;
    append(glyph);
  }
  if (!fits) append(ellipsis_);
}

void TextBatch::draw(QPainter& painter) {
  for (const Run& run : runs_) {
    QGlyphRun glyphs;
    glyphs.setRawFont(raw_font_);
    glyphs.setGlyphIndexes(run.glyphs);
    glyphs.setPositions(run.positions);
    painter.setPen(run.color);
    painter.drawGlyphRun({}, glyphs);
  }
  painter.setFont(font_);
  for (const Shaped& line : shaped_) {
    painter.setPen(line.color);
    painter.drawText(line.origin, line.text);
  }
  runs_.clear();
  shaped_.clear();
}

}  // namespace vitrine::app
