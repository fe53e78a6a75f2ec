// A real window, and real games that connect to it over loopback.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>
#include <QApplication>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "console/ui/widgets/grid.hpp"
#include "console/ui/window.hpp"
#include "support/child_process.hpp"
#include "support/files.hpp"

// Keeps the window running until the condition holds, and fails the test if it never does.
#define AWAIT(...) \
  ASSERT_TRUE(run_until([&] { return static_cast<bool>(__VA_ARGS__); })) << #__VA_ARGS__ << report()

namespace vitrine::app {

[[nodiscard]] bool run_until(const std::function<bool()>& condition);
[[nodiscard]] bool has(const std::string& text, const std::string& part);

class Console : public testing::Test {
 protected:
  static constexpr std::size_t ships = 6;
  static constexpr std::size_t asteroids = 1000;

  struct NoWindow {};

  Console();
  explicit Console(NoWindow) {}
  ~Console() override;

  void open_window(const ConsoleOptions& options = {.listen = "127.0.0.1:0"});
  [[nodiscard]] Workspace& workspace() { return window_->workspace(); }
  [[nodiscard]] std::string address();
  test::ChildProcess& launch(std::vector<std::string> arguments = {},
                             std::size_t count = asteroids);
  // Launches a game, and waits until the table shows it.
  test::ChildProcess& connect(std::vector<std::string> arguments = {},
                              std::size_t count = asteroids);

  // By object name, or with none the first that is visible.
  template <class Widget>
  [[nodiscard]] Widget* find(const QString& name = {}) {
    for (QWidget* widget : window_->findChildren<QWidget*>()) {
      const bool wanted = name.isEmpty() ? widget->isVisible() : widget->objectName() == name;
      if (auto* found = wanted ? dynamic_cast<Widget*>(widget) : nullptr) return found;
    }
    return nullptr;
  }
  [[nodiscard]] Grid& grid(const char* name) { return *find<Grid>(name); }
  [[nodiscard]] std::size_t rows(const char* name) { return grid(name).model().row_count(); }
  // The text of a label; empty while it is hidden.
  [[nodiscard]] std::string label(const char* name);
  // What a panel shows in place of its content: the title, then the hint.
  [[nodiscard]] std::string empty_state(const char* panel);
  [[nodiscard]] std::string report();

  // The row whose first cell has this text. In a tree, "Health/hp" is the hp after Health.
  [[nodiscard]] std::optional<std::size_t> row_named(const char* name, const QString& path);
  // "Position.x" is the column x of the group Position.
  [[nodiscard]] std::optional<std::size_t> column_named(const char* name, const QString& title);
  [[nodiscard]] Cell cell(const char* name, const QString& path, std::size_t column = 1);
  [[nodiscard]] std::string text(const char* name, const QString& path, std::size_t column = 1);
  [[nodiscard]] std::string table_text(const QString& entity, const QString& column);
  [[nodiscard]] std::string inspected(const QString& path) { return text("Inspector", path); }

  // The keyboard goes to the popup, dialog or widget that has it.
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
  void type(const QString& text);
  void enter(const QString& text);  // replaces the text, and presses Enter
  void run(const char* command);
  void query(const QString& text);
  void inspect(std::uint32_t index);
  QPoint point_in(const char* name, const QString& path, std::size_t column, int from_left = -1);
  void click(const char* name, const QString& path, std::size_t column = 0, int from_left = -1);
  void edit(const QString& path);
  void choose_from_menu(const char* name, const QString& path, std::size_t column,
                        const QString& item);
  void choose_file(const std::string& path);

  test::TempFolder folder_;
  std::unique_ptr<QSettings> settings_;
  std::unique_ptr<Window> window_;
  std::vector<std::unique_ptr<test::ChildProcess>> games_;
};

}  // namespace vitrine::app
