#include "console/ui/theme.hpp"

#include <QApplication>
#include <QFont>
#include <QFontDatabase>
#include <QPalette>
#include <QStyle>
#include <QWidget>
#include <utility>

namespace vitrine::app {
namespace {

const Colors& colors_of(Theme theme) {
  static const Colors dark{
      .window = 0x101216,
      .panel = 0x1c1f26,
      .base = 0x16181e,
      .stripe = 0x191c22,
      .raised = 0x292d37,
      .line = 0x2c303a,
      .text = 0xdde1e8,
      .dim = 0x9199a8,
      .faint = 0x59606e,
      .accent = 0x5aa9ff,
      .on_accent = 0x0b1420,
      .selection = 0x213a5a,
      .good = 0x5ccb8a,
      .warning = 0xf0c24b,
      .danger = 0xff7a75,
      .series = {0x5aa9ff, 0xf5a25d, 0x5ccb8a, 0xc792ea, 0xf07b9b, 0x56ccd6},
  };
  static const Colors light{
      .window = 0xe4e7ec,
      .panel = 0xf4f5f8,
      .base = 0xffffff,
      .stripe = 0xf9fafc,
      .raised = 0xe2e6ed,
      .line = 0xd6dae1,
      .text = 0x1c2230,
      .dim = 0x5c6576,
      .faint = 0xa3aab7,
      .accent = 0x1567d3,
      .on_accent = 0xffffff,
      .selection = 0xd5e6fc,
      .good = 0x177d45,
      .warning = 0x946200,
      .danger = 0xc62f2a,
      .series = {0x1567d3, 0xc9650f, 0x177d45, 0x8146bd, 0xc23a66, 0x0b838f},
  };
  return theme == Theme::dark ? dark : light;
}

constexpr const char* style_sheet = R"(
QWidget { color: @text; }
QMainWindow, QStatusBar, QMenuBar, QToolBar { background: @window; border: none; }
QMainWindow::separator { background: @window; width: 4px; height: 4px; }
QMainWindow::separator:hover, QSplitter::handle:hover { background: @accent; }
QSplitter::handle { background: @line; }
QDockWidget { border: 1px solid @dim; }
QStatusBar::item { border: none; }
QToolBar { spacing: 2px; padding: 2px 6px 6px 6px; }
QToolBar::separator { background: @line; width: 1px; margin: 6px 8px; }
QMenuBar { padding: 3px 4px 1px 4px; }
QMenuBar::item { padding: 4px 9px; border-radius: 4px; background: transparent; }
QMenuBar::item:selected { background: @raised; }
QMenu { background: @panel; border: 1px solid @line; padding: 4px; }
QMenu::item { padding: 5px 24px 5px 10px; min-width: 230px; border-radius: 4px; }
QMenu::item:selected { background: @selection; color: @text; }
QMenu::item:disabled { color: @faint; }
QMenu::icon, QMenu::indicator { left: 6px; }
QMenu::separator { height: 1px; background: @line; margin: 4px 6px; }
QToolTip { background: @raised; color: @text; border: 1px solid @line; padding: 4px 6px; }
QTabBar { qproperty-drawBase: 0; background: @window; }
QTabBar::tab { padding: 6px 11px; color: @dim; background: @window;
               border-top: 2px solid transparent; }
QTabBar::tab:hover { color: @text; }
QTabBar::tab:selected { color: @text; background: @panel; border-top-color: @accent; }
QTabBar QToolButton { background: @window; border-radius: 0; padding: 0; }
QToolButton { border: 1px solid transparent; border-radius: 5px; padding: 3px; }
QToolButton:hover, QPushButton:hover { background: @raised; }
QToolButton:checked, QToolButton:pressed { background: @selection; }
QToolButton:focus, QPushButton:focus, QLineEdit:focus { border-color: @accent; }
QToolButton:disabled, QPushButton:disabled { color: @faint; }
QToolButton::menu-indicator { image: none; }
QPushButton { background: @panel; border: 1px solid @line; border-radius: 5px; padding: 5px 14px; }
QPushButton:default:enabled { background: @accent; color: @on_accent; border-color: @accent; }
QLineEdit { background: @base; border: 1px solid @line; border-radius: 5px; padding: 4px 6px;
            selection-background-color: @accent; selection-color: @on_accent; }
QLineEdit QToolButton { padding: 0; border: none; }
QLineEdit[role="compact"] { padding: 2px 6px; }
QLineEdit[role="cell"] { border-radius: 2px; padding: 0 4px; }
QLineEdit[wrong="true"] { border-color: @danger; }
QProgressBar { background: @raised; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: @accent; border-radius: 3px; }
QScrollBar { background: @base; border: none; }
QScrollBar:vertical { width: 12px; }
QScrollBar:horizontal { height: 12px; }
QScrollBar::handle { background: @line; border-radius: 3px; margin: 3px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::handle:hover, QScrollBar::handle:pressed { background: @dim; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QAbstractScrollArea::corner { background: @base; border: none; }
QDialog, QFrame[role="bar"] { background: @panel; }
QFrame[role="content"] { background: @base; }
QFrame[role="alarm"] { background: @base; border: 1px solid @danger; border-radius: 7px; }
QFrame[role="popup"] { background: @panel; border: 1px solid @faint; }
QListView { background: @base; border: none; outline: none; }
QToolButton[role="card"] { background: @base; border: 2px solid @line; border-radius: 8px;
                           padding: 4px; }
QToolButton[role="card"]:hover, QToolButton[role="card"]:focus { border-color: @dim; }
QToolButton[role="card"]:checked { border-color: @accent; }
QPushButton:checked { background: @selection; border-color: @accent; }
QLabel[role="heading"] { font-weight: 600; font-size: 20pt; }
QLabel[role="dim"] { color: @dim; }
QLabel[role="warning"] { color: @warning; }
QLabel[role="error"] { color: @danger; }
QLabel[role="past"] { background: @warning; color: @on_accent; font-weight: 600;
                      border-radius: 5px; padding: 0 10px; margin: 1px 6px 1px 10px; }
QLabel[role="title"] { font-weight: 600; }
QLabel[role="figure"] { font-weight: 600; font-size: 14pt; }
)";

QString style_sheet_of(const Colors& c) {
  const std::pair<const char*, QColor> names[] = {
      {"@window", c.window},       {"@warning", c.warning},
      {"@panel", c.panel},         {"@base", c.base},
      {"@raised", c.raised},       {"@line", c.line},
      {"@text", c.text},           {"@dim", c.dim},
      {"@faint", c.faint},         {"@accent", c.accent},
      {"@on_accent", c.on_accent}, {"@selection", c.selection},
      {"@danger", c.danger}};
  QString sheet = style_sheet;
  for (const auto& [name, color] : names) sheet.replace(name, color.name());
  return sheet;
}

QPalette palette_of(const Colors& c) {
  QPalette palette(c.text, c.panel, c.raised, c.line, c.line, c.text, c.text, c.base, c.panel);
  palette.setColor(QPalette::AlternateBase, c.stripe);
  palette.setColor(QPalette::Highlight, c.accent);
  palette.setColor(QPalette::HighlightedText, c.on_accent);
  palette.setColor(QPalette::PlaceholderText, c.dim);
  palette.setColor(QPalette::Link, c.accent);
  for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText}) {
    palette.setColor(QPalette::Disabled, role, c.faint);
  }
  return palette;
}

}  // namespace

const QColor& Colors::of(Tone tone) const {
  const QColor* const by_tone[] = {&text, &dim, &accent, &good, &warning, &danger};
  return *by_tone[static_cast<std::size_t>(tone)];
}

Theme current_theme() {
  return QApplication::palette().color(QPalette::Base).lightness() < 128 ? Theme::dark
                                                                         : Theme::light;
}

const Colors& colors() { return colors_of(current_theme()); }

void apply_theme(QWidget& window, Theme theme) {
  if (window.styleSheet().isEmpty()) {
    if (QApplication::style()->name() != "fusion") QApplication::setStyle("Fusion");
    QFont font = QApplication::font();
    if (QFontDatabase::hasFamily("Inter")) font.setFamilies({"Inter"});
    QApplication::setFont(font);
  }
  QApplication::setPalette(palette_of(colors_of(theme)));
  // Not on the application, where Qt 6.4 may restyle widgets that no longer exist.
  window.setStyleSheet(style_sheet_of(colors_of(theme)));
}

QColor translucent(QColor color, int alpha) {
  color.setAlpha(alpha);
  return color;
}

}  // namespace vitrine::app
