#pragma once

#include <QColor>
#include <array>
#include <cstdint>

class QWidget;

namespace vitrine::app {

enum class Theme : std::uint8_t { dark, light };

// What a piece of text or an icon means. A tone always comes with words or an icon.
enum class Tone : std::uint8_t { normal, dim, accent, good, warning, danger };

struct Colors {
  QColor window;  // between panels
  QColor panel;   // headers and tool rows
  QColor base;    // content
  QColor stripe;
  QColor raised;  // menus, and buttons under the pointer
  QColor line;
  QColor text;
  QColor dim;
  QColor faint;  // what is switched off
  QColor accent;
  QColor on_accent;
  QColor selection;
  QColor good;
  QColor warning;
  QColor danger;
  std::array<QColor, 6> series;

  [[nodiscard]] const QColor& of(Tone tone) const;
};

// The colours of the theme that the application's palette shows.
[[nodiscard]] const Colors& colors();
[[nodiscard]] Theme current_theme();
// Sets the application's palette, and styles `window` and all that it opens.
void apply_theme(QWidget& window, Theme theme);

[[nodiscard]] QColor translucent(QColor color, int alpha);

}  // namespace vitrine::app
