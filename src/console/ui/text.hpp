// Figures as people read them, and the game's own text made safe for Qt, which would otherwise take
// "<b>" for markup and "&" for a mnemonic.
#pragma once

#include <QStringList>
#include <cstdint>
#include <string_view>
#include <vector>

class QLabel;

namespace vitrine::app {

[[nodiscard]] inline QString to_qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

[[nodiscard]] QString count_text(std::uint64_t count);  // "1,000,000"
// "1 entity", "2,000 entities"
[[nodiscard]] QString count_text(std::uint64_t count, const char* one, const char* many);
[[nodiscard]] QString bytes_text(std::uint64_t bytes);  // "12.4 MB"
[[nodiscard]] QString duration_text(double seconds);    // "3.20 ms"
[[nodiscard]] QString number_text(double value);        // Six digits, for axes and summaries.

// Any bytes from a game, as one line.
[[nodiscard]] QString printable_text(std::string_view bytes);
[[nodiscard]] QStringList printable_texts(const std::vector<std::string>& texts);
[[nodiscard]] QString capitalised(const QString& text);
[[nodiscard]] QString tooltip_text(const QString& text);
[[nodiscard]] QString menu_text(QString text);
// `role` picks a style from the theme: "dim", "title", "figure" or "error".
[[nodiscard]] QLabel* plain_label(const QString& text = {}, const char* role = "");
// An empty one, which tests find by `name`.
[[nodiscard]] QLabel* named_label(const char* name, const char* role = "");
// One that is cut short rather than take room from its neighbours.
[[nodiscard]] QLabel* clipped_label(const char* name, const char* role = "");
// One that wraps its lines.
[[nodiscard]] QLabel* wrapped_label(const char* name, const char* role = "");

}  // namespace vitrine::app
