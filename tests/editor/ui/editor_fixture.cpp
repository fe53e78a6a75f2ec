#include "editor/ui/editor_fixture.hpp"

#include <QAbstractButton>
#include <QElapsedTimer>

#include "editor/model/field_value.hpp"
#include "editor/ui/models/object_tree.hpp"
#include "project/build/create.hpp"
#include "project/document/text_file.hpp"

namespace vitrine::editor {

Editor::Editor() : Console(NoWindow{}), kit_(*project::find_kit(BUILD_FOLDER)) {
  settings_ =
      std::make_unique<QSettings>(app::to_qt(folder_.file("settings.ini")), QSettings::IniFormat);
  settings_->setValue("text_editor", "true {file}");
}

void Editor::open_new_project() {
  const Status made = project::create_project(
      kit_, {.folder = project_, .from = "empty", .language = project::Language::lua});
  ASSERT_TRUE(made) << made.error().message;
  open_project();
}

void Editor::open_project() {
  window_.reset();
  window_ = *Window::open(*settings_, kit_, app::to_qt(project_));
  window_->show();
  AWAIT(state().session().in_step() &&
        (rows("Objects") > 0 || state().scene().document().objects.empty()));
}

void Editor::write(const std::string& path, const std::string& text) const {
  ASSERT_TRUE(document::write_text_file(file(path), text));
}

ObjectId Editor::id_of(const QString& name) {
  for (const ObjectId& id : find_objects(state().scene(), name)) {
    if (name_of(state().scene(), id) == name) return id;
  }
  return "(no such object)";
}

std::string Editor::value(const QString& object, const std::string& type, const char* path) {
  const auto text = editing::field_value(state().scene(), id_of(object), {type}, path);
  return text ? *text : text.error().message;
}

bool Editor::output_has(const QString& text) {
  for (std::size_t row = 0; row < rows("Output"); ++row) {
    if (grid("Output").model().cell(row, 1).text.contains(text)) return true;
  }
  return false;
}

void Editor::select(const QString& name, Qt::KeyboardModifiers modifiers) {
  QTest::mouseClick(grid("Objects").viewport(), Qt::LeftButton, modifiers,
                    point_in("Objects", name, 0));
  AWAIT(state().selection.current() == id_of(name) && grid("Properties").isVisible());
}

void Editor::create(const QString& kind, const QString& name) {
  run("object.create");
  enter(kind);
  press(Qt::Key_F2);
  enter(name);
  AWAIT(row_named("Objects", name));
}

void Editor::add_component(const QString& type) {
  find<QAbstractButton>("Add component")->click();
  enter(type);
  AWAIT(row_named("Properties", type));
}

void Editor::set(const QString& path, const QString& text, std::optional<std::size_t> part) {
  press(Qt::Key_Shift);  // Activates the window.
  QPoint point = point_in("Properties", path, 1, 20);
  if (part)
    point =
        grid("Properties").cell_rect({row_named("Properties", path).value_or(0), 1, part}).center();
  QTest::mouseClick(grid("Properties").viewport(), Qt::LeftButton, {}, point);
  enter(text);
}

void Editor::drag(QWidget& widget, QPoint from, QPoint to) {
  constexpr int steps = 4;
  QTest::mousePress(&widget, Qt::LeftButton, {}, from);
  for (int i = 1; i <= steps; ++i) {
    const QPoint point = from + (to - from) * i / steps;
    QMouseEvent move(QEvent::MouseMove, point, widget.mapToGlobal(point), Qt::NoButton,
                     Qt::LeftButton, {});
    QCoreApplication::sendEvent(&widget, &move);
    QCoreApplication::processEvents();
  }
  QTest::mouseRelease(&widget, Qt::LeftButton, {}, to);
}

void Editor::answer(const QString& button) {
  AWAIT(find<QAbstractButton>(button) && find<QAbstractButton>(button)->isVisible());
  find<QAbstractButton>(button)->click();
  AWAIT(!find<QAbstractButton>(button));
}

void Editor::take_picture(const QString& name, QWidget* widget) {
  const QString folder = qEnvironmentVariable("VITRINE_SCREENSHOTS");
  if (folder.isEmpty()) return;
  // Thumbnails and the view's finer picture come when they come.
  QElapsedTimer clock;
  clock.start();
  ASSERT_TRUE(run_until([&] { return widget || clock.elapsed() > 4000; }));
  ASSERT_TRUE((widget ? widget : window_.get())->grab().save(folder + "/editor-" + name + ".png"));
}

}  // namespace vitrine::editor
