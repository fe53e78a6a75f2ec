// Times the editor's window on a large scene, beside the same steps on a small one. Each figure
// runs until the window has been painted again.
#include <QApplication>
#include <QElapsedTimer>
#include <QLineEdit>
#include <QScrollBar>
#include <QTemporaryDir>
#include <QThread>
#include <cstdio>

#include "console/ui/widgets/grid.hpp"
#include "editor/model/operations.hpp"
#include "editor/ui/window.hpp"
#include "project/build/create.hpp"
#include "project/document/text_file.hpp"

namespace {

using namespace vitrine;

// All at the top, which is the worst case for the list.
std::string scene_of(std::size_t count) {
  std::string text = "vitrine scene 1\n";
  for (std::size_t i = 0; i < count; ++i) {
    const std::string n = std::to_string(i);
    text += "\nobject o" + n + " \"Crate " + n + "\"\n  Transform\n    position = (" +
            std::to_string(i % 316 * 2) + ", 0, " + std::to_string(i / 316 * 2) + ")\n  Mesh\n";
  }
  return text;
}

void require(const Status& status) {
  if (!status) qFatal("%s", status.error().message.c_str());
}

void run_until(const std::function<bool()>& done) {
  QElapsedTimer clock;
  clock.start();
  for (QCoreApplication::processEvents(); !done(); QCoreApplication::processEvents()) {
    if (clock.elapsed() > 120'000) qFatal("the editor did not get there in two minutes");
    QThread::usleep(200);
  }
  for (int i = 0; i < 3; ++i) QCoreApplication::processEvents();
}

using Timings = std::vector<std::pair<const char*, double>>;

Timings measure(const project::Kit& kit, std::size_t count) {
  const QTemporaryDir home;
  const std::string folder = home.filePath("game").toStdString();
  require(project::create_project(
      kit, {.folder = folder, .from = "empty", .language = project::Language::lua}));
  require(document::write_text_file(folder + "/scenes/large.scene", scene_of(count)));
  QSettings settings(home.filePath("settings.ini"), QSettings::IniFormat);
  const std::unique_ptr<editor::Window> window =
      *editor::Window::open(settings, kit, app::to_qt(folder));
  window->show();
  editor::State& state = window->state();
  const auto in_step = [&] { return state.session().in_step(); };
  run_until(in_step);
  auto& list = *static_cast<app::Grid*>(window->findChild<QAbstractScrollArea*>("Objects"));
  auto& search = *window->findChild<QLineEdit*>("Name or component");
  const auto lists = [&](std::size_t rows) {
    return [&list, rows] { return list.model().row_count() == rows; };
  };

  Timings timings;
  QElapsedTimer clock;
  const auto note = [&](
                        const char* step, const std::function<bool()>& done = [] { return true; }) {
    run_until(done);
    timings.emplace_back(step, static_cast<double>(clock.nsecsElapsed()) / 1e6);
  };
  clock.start();
  state.done(state.session().open_scene("scenes/large.scene"));
  note("open, until it is listed", lists(count));
  note("open, until the host has it", in_step);
  clock.start();
  list.verticalScrollBar()->triggerAction(QScrollBar::SliderToMaximum);
  note("scroll to the end");
  clock.start();
  state.selection.select({"o50"});
  note("select an object");
  clock.start();
  state.done(
      editing::set_field(state.scene(), state.selection.ids(), {"Transform"}, "position.y", "3"));
  note("set a field");
  clock.start();
  window->workspace().commands["edit.clone"]->trigger();
  note("duplicate", lists(count + 1));
  clock.start();
  window->workspace().commands["edit.destroy"]->trigger();
  note("delete", lists(count));
  clock.start();
  state.done(state.scene().undo());
  note("undo", lists(count + 1));
  clock.start();
  search.setText("crate " + QString::number(count - 1));
  note("search", lists(1));
  clock.start();
  search.setText("crate");
  note("search that finds all", lists(count + 1));
  search.clear();
  run_until([&] { return list.model().cell(2, 0).text == "Crate 2"; });
  clock.start();
  list.select_all();
  note("select all");
  state.session().discard_edits();
  return timings;
}

}  // namespace

int main(int count, char** arguments) {
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(count, arguments);
  const std::size_t large = QCoreApplication::arguments().contains("--quick") ? 5'000 : 100'000;
  const project::Kit kit = *project::find_kit();
  const Timings few = measure(kit, 100);
  const Timings many = measure(kit, large);
  std::printf("%-30s %12s %12zu %8s\n", "ms, with this many objects", "100", large, "ratio");
  for (std::size_t i = 0; i < few.size(); ++i) {
    std::printf("%-30s %12.1f %12.1f %8.1f\n", few[i].first, few[i].second, many[i].second,
                many[i].second / few[i].second);
  }
  app::finish_jobs();
}
