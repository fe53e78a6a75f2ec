#include "console/ui/console_fixture.hpp"

#include <QContextMenuEvent>
#include <QDialog>
#include <QDockWidget>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>

namespace vitrine::app {
namespace {

void process_events() {
  QCoreApplication::processEvents();
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

// A window manager would do this when a popup or a dialog has closed.
QWidget* keyboard_owner(QWidget& window) {
  process_events();
  QWidget* top = QApplication::activePopupWidget();
  if (!top) {
    top = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : &window;
    top->activateWindow();
    EXPECT_TRUE(run_until([&] { return QApplication::activeWindow() == top; }));
  }
  return top->focusWidget() ? top->focusWidget() : top;
}

}  // namespace

bool run_until(const std::function<bool()>& condition) {
  return test::eventually([&] {
    process_events();
    return condition();
  });
}

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

Console::Console() { open_window(); }

Console::~Console() {
  window_.reset();
  process_events();
}

void Console::open_window(const ConsoleOptions& options) {
  if (window_) window_->close();
  window_.reset();
  settings_.reset();
  settings_ =
      std::make_unique<QSettings>(to_qt(folder_.file("settings.ini")), QSettings::IniFormat);
  window_ = std::make_unique<Window>(*settings_, options);
  window_->show();
  keyboard_owner(*window_);
}

std::string Console::address() { return to_string(*workspace().subjects.hub().address()); }

test::ChildProcess& Console::launch(std::vector<std::string> arguments, std::size_t count) {
  arguments.insert(arguments.begin(), {SPACE_GAME, std::to_string(count)});
  return *games_.emplace_back(std::make_unique<test::ChildProcess>(
      arguments, test::ProcessOptions{.environment = {{"VITRINE_CONSOLE", address()}}}));
}

test::ChildProcess& Console::connect(std::vector<std::string> arguments, std::size_t count) {
  test::ChildProcess& game = launch(std::move(arguments), count);
  EXPECT_TRUE(run_until([&] {
    return rows("Entities") == ships + count && grid("Entities").isVisible();
  })) << report()
      << game.err();
  return game;
}

std::string Console::label(const char* name) {
  const QLabel* found = find<QLabel>(name);
  return found && found->isVisible() ? found->text().toStdString() : "";
}

std::string Console::empty_state(const char* panel) {
  const QDockWidget* dock = find<QDockWidget>(panel);
  const auto* title = dock->findChild<QLabel*>("Empty title");
  if (!title->isVisible()) return {};
  return (title->text() + ": " + dock->findChild<QLabel*>("Empty hint")->text()).toStdString();
}

std::string Console::report() {
  return "\nproblem: " + label("Problem") + "\nstatus: " + label("Status") + "\n" + label("Counts");
}

std::optional<std::size_t> Console::row_named(const char* name, const QString& path) {
  const GridModel& model = grid(name).model();
  QStringList steps = path.split('/');
  for (std::size_t row = 0; row < model.row_count(); ++row) {
    if (model.cell(row, 0).text == steps.front()) steps.pop_front();
    if (steps.isEmpty()) return row;
  }
  return {};
}

std::optional<std::size_t> Console::column_named(const char* name, const QString& title) {
  const auto& columns = grid(name).columns();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const GridColumn& column = columns[i];
    if ((column.group.isEmpty() ? column.title : column.group + '.' + column.title) == title)
      return i;
  }
  return {};
}

Cell Console::cell(const char* name, const QString& path, std::size_t column) {
  const auto row = row_named(name, path);
  return row ? grid(name).model().cell(*row, column) : Cell{"(no such row)"};
}

std::string Console::text(const char* name, const QString& path, std::size_t column) {
  return cell(name, path, column).text.toStdString();
}

std::string Console::table_text(const QString& entity, const QString& column) {
  const auto index = column_named("Entities", column);
  return index ? text("Entities", entity, *index) : "(no such column)";
}

void Console::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
  QTest::keyClick(keyboard_owner(*window_), key, modifiers);
  process_events();
}

void Console::type(const QString& text) { QTest::keyClicks(keyboard_owner(*window_), text); }

void Console::enter(const QString& text) {
  press(Qt::Key_A, Qt::ControlModifier);
  text.isEmpty() ? press(Qt::Key_Delete) : type(text);
  press(Qt::Key_Return);
}

void Console::run(const char* command) {
  QAction* action = workspace().commands[command];
  AWAIT(action->isEnabled());
  action->trigger();
  process_events();
}

void Console::query(const QString& text) {
  press(Qt::Key_F, Qt::ControlModifier);
  enter(text);
  AWAIT(!workspace().filter.busy());
}

void Console::inspect(std::uint32_t index) {
  press(Qt::Key_G, Qt::ControlModifier);
  enter(QString::number(index));
  AWAIT(to_qt(label("Inspected")).section(' ', 0, 0) == '#' + QString::number(index));
}

QPoint Console::point_in(const char* name, const QString& path, std::size_t column, int from_left) {
  EXPECT_TRUE(run_until([&] { return row_named(name, path).has_value(); })) << path.toStdString();
  const std::size_t row = row_named(name, path).value_or(0);
  grid(name).scroll_to(row);
  grid(name).set_current_column(column);
  const QRect box = grid(name).cell_rect({row, column});
  return {from_left < 0 ? box.right() - 6 : box.left() + from_left, box.center().y()};
}

void Console::click(const char* name, const QString& path, std::size_t column, int from_left) {
  QTest::mouseClick(grid(name).viewport(), Qt::LeftButton, {},
                    point_in(name, path, column, from_left));
  process_events();
}

void Console::edit(const QString& path) {
  click("Inspector", path, 1);
  press(Qt::Key_Return);
}

void Console::choose_from_menu(const char* name, const QString& path, std::size_t column,
                               const QString& item) {
  const QPoint point = point_in(name, path, column);
  QWidget* viewport = grid(name).viewport();
  QContextMenuEvent event(QContextMenuEvent::Mouse, point, viewport->mapToGlobal(point));
  QCoreApplication::sendEvent(viewport, &event);
  auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
  ASSERT_NE(menu, nullptr);
  for (QAction* action : menu->actions()) {
    if (action->text() != item) continue;
    ASSERT_TRUE(action->isEnabled()) << action->toolTip().toStdString();
    menu->setActiveAction(action);
    return press(Qt::Key_Return);
  }
  FAIL() << "the menu lacks " << item.toStdString();
}

void Console::choose_file(const std::string& path) {
  AWAIT(find<QFileDialog>());
  find<QFileDialog>()->findChild<QLineEdit*>("fileNameEdit")->setText(to_qt(path));
  static_cast<QDialog*>(find<QFileDialog>())->accept();
  process_events();
}

}  // namespace vitrine::app
