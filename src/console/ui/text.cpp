#include "console/ui/text.hpp"

#include <QLabel>
#include <cmath>

#include "base/text/text.hpp"

namespace vitrine::app {
namespace {

QString three_digits(double value, const char* unit) {
  const int decimals = value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return QString::number(value, 'f', decimals) + ' ' + QString::fromUtf8(unit);
}

}  // namespace

QString count_text(std::uint64_t count) { return to_qt(text::count_text(count)); }

QString count_text(std::uint64_t count, const char* one, const char* many) {
  return count_text(count) + ' ' + (count == 1 ? one : many);
}

QString bytes_text(std::uint64_t bytes) { return to_qt(text::bytes_text(bytes)); }

QString printable_text(std::string_view bytes) { return to_qt(text::printable(bytes)); }

QStringList printable_texts(const std::vector<std::string>& texts) {
  QStringList list;
  for (const std::string& text : texts) list << printable_text(text);
  return list;
}

QString capitalised(const QString& text) { return text.left(1).toUpper() + text.mid(1); }

QString duration_text(double seconds) {
  if (seconds >= 0.9995) return three_digits(seconds, "s");
  if (seconds >= 0.9995e-3) return three_digits(seconds * 1e3, "ms");
  return three_digits(seconds * 1e6, "µs");
}

QString number_text(double value) {
  const double size = std::abs(value);
  if (size >= 1e3 && size < 1e15 && (size >= 1e5 || value == std::floor(value))) {
    return (value < 0 ? "-" : "") + count_text(static_cast<std::uint64_t>(std::llround(size)));
  }
  return QString::number(value, 'g', 6);
}

QString tooltip_text(const QString& text) {
  if (text.isEmpty()) return {};
  constexpr qsizetype longest = 2000;
  constexpr qsizetype one_line = 60;
  return QString("<p style='white-space:%1'>%2</p>")
      .arg(text.size() > one_line ? "pre-wrap" : "pre", text.left(longest).toHtmlEscaped());
}

QString menu_text(QString text) {
  constexpr qsizetype longest = 80;
  if (text.size() > longest) text = text.left(longest / 2) + "…" + text.right(longest / 2);
  return text.replace('&', "&&").replace('\t', ' ').replace('\n', ' ');
}

QLabel* plain_label(const QString& text, const char* role) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setProperty("role", role);
  label->setText(text);
  return label;
}

QLabel* named_label(const char* name, const char* role) {
  QLabel* label = plain_label({}, role);
  label->setObjectName(name);
  return label;
}

QLabel* clipped_label(const char* name, const char* role) {
  QLabel* label = named_label(name, role);
  label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  return label;
}

QLabel* wrapped_label(const char* name, const char* role) {
  QLabel* label = named_label(name, role);
  label->setWordWrap(true);
  return label;
}

}  // namespace vitrine::app
