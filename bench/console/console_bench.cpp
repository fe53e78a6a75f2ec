// How the window behaves with a very large game in another process: the longest that its event loop
// is held up during each job, the time to draw a frame while scrolling, and its use of the
// processor. It draws off screen unless QT_QPA_PLATFORM says otherwise.
#include <QApplication>
#include <QElapsedTimer>
#include <QEventLoop>
#include <QKeyEvent>
#include <QProcess>
#include <QScrollBar>
#include <QTemporaryDir>
#include <QTimer>
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <string_view>

#include "console/ui/widgets/bar_chart.hpp"
#include "console/ui/widgets/grid.hpp"
#include "console/ui/widgets/map_canvas.hpp"
#include "console/ui/window.hpp"
#include "moving_game.hpp"

namespace vitrine::app {
namespace {

double milliseconds_of(const QElapsedTimer& timer) {
  return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

void let_run(int milliseconds) {
  QEventLoop loop;
  QTimer::singleShot(milliseconds, Qt::PreciseTimer, &loop, &QEventLoop::quit);
  loop.exec();
}

template <class Widget>
Widget& child(const QWidget& window, const char* name) {
  for (QWidget* widget : window.findChildren<QWidget*>(name)) {
    if (auto* found = dynamic_cast<Widget*>(widget)) return *found;
  }
  qFatal("the window has no %s", name);
}

// Beats every millisecond from the start of the job until a little after it is done, and prints
// the longest gap between two beats.
void measure_stall(const char* job, const std::function<void()>& start,
                   const std::function<bool()>& done) {
  constexpr double afterwards_ms = 150;
  constexpr double patience_ms = 120'000;
  QElapsedTimer clock;
  double last_beat = 0;
  double longest = 0;
  std::optional<double> finished;
  QEventLoop loop;
  QTimer heart;
  heart.setTimerType(Qt::PreciseTimer);
  QObject::connect(&heart, &QTimer::timeout, [&] {
    const double now = milliseconds_of(clock);
    longest = std::max(longest, now - std::exchange(last_beat, now));
    if (!finished && done()) finished = now;
    if (finished && now > *finished + afterwards_ms) loop.quit();
    if (now > patience_ms) qFatal("%s never finished", job);
  });
  clock.start();
  start();
  heart.start(1);
  loop.exec();
  std::printf("  %-34s %9.0f %14.1f\n", job, *finished, longest);
}

void press(QWidget& widget, int key, Qt::KeyboardModifiers modifiers = {}) {
  QKeyEvent event(QEvent::KeyPress, key, modifiers);
  QCoreApplication::sendEvent(&widget, &event);
}

void measure_stalls(Window& window) {
  Workspace& workspace = window.workspace();
  Grid& table = child<Grid>(window, "Entities");
  const auto command = [&](const char* id) {
    return [&, id] { workspace.commands[id]->trigger(); };
  };
  const auto query = [&](const char* text) {
    return [&, text] {
      workspace.filter.change([&](RowSettings& settings) { settings.query = text; });
    };
  };
  const auto settled = [&] {
    return !workspace.filter.busy() && workspace.activity.title().isEmpty();
  };

  measure_stall(
      "select all", [&] { press(table, Qt::Key_A, Qt::ControlModifier); }, settled);
  measure_stall(
      "copy", [&] { press(table, Qt::Key_C, Qt::ControlModifier); }, settled);
  command("view.dismiss")();
  measure_stall(
      "sort by Position.x", [&] { table.cycle_sort(1); }, settled);
  measure_stall(
      "go to the last row", [&] { press(table, Qt::Key_End); }, settled);
  const analysis::View* before = workspace.subjects.view().get();
  measure_stall("new snapshot, sorted", command("game.snapshot"),
                [&] { return workspace.filter.shown()->view.get() != before; });
  measure_stall("query Health.hp < 10, sorted", query("Health.hp < 10"), settled);
  measure_stall("clear the query, sorted", query(""), settled);
  measure_stall("a row for each component", command("table.long_form"), settled);
  measure_stall("a row for each entity", command("table.long_form"), settled);
  measure_stall("histogram", command("view.histogram"),
                [&] { return !child<BarChart>(window, "Bars").bins().empty(); });
  MapCanvas& map = child<MapCanvas>(window, "Map canvas");
  measure_stall(
      "zoom the map", [&] { press(map, Qt::Key_Plus); },
      [&] { return map.picture().points < workspace.subjects.view()->row_count(); });
  measure_stall("switch the theme", command("view.theme"), settled);
  command("view.live")();
}

struct PaintCounter : QObject {
  bool eventFilter(QObject*, QEvent* event) override {
    if (event->type() == QEvent::Paint) ++paints;
    return false;
  }
  int paints = 0;
};

// Each frame jumps to rows that were never on screen, so nothing can be reused.
void measure_scrolling(Grid& table) {
  constexpr int frames = 240;
  QScrollBar& bar = *table.verticalScrollBar();
  std::vector<double> times;
  PaintCounter counter;
  table.viewport()->installEventFilter(&counter);
  for (int frame = 0; frame < frames; ++frame) {
    QElapsedTimer clock;
    clock.start();
    counter.paints = 0;
    bar.setValue(bar.maximum() / frames * frame + 1);
    QCoreApplication::sendPostedEvents();
    times.push_back(milliseconds_of(clock));
    if (counter.paints == 0) qFatal("frame %d was not drawn", frame);
    let_run(std::max(1, 16 - static_cast<int>(times.back())));
  }
  std::sort(times.begin(), times.end());
  const auto [first, end] = table.visible_rows();
  std::printf(
      "Scrolling, %zu rows of %zu columns: a frame takes %.1f ms, 99 in 100 under %.1f ms\n",
      end - first, table.columns().size(), times[frames / 2], times[frames * 99 / 100]);
}

void measure_load(const char* state, Workspace& workspace, int milliseconds) {
  QObject listener;
  int refreshes = 0;
  let_run(300);
  workspace.live.changed.listen(&listener, [&] { ++refreshes; });
  const std::clock_t start = std::clock();
  let_run(milliseconds);
  const double seconds = milliseconds / 1e3;
  const double used = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::printf("%s: %.2f%% of a core, %.0f refreshes a second\n", state, 100 * used / seconds,
              refreshes / seconds);
}

void measure_window(std::size_t count, int load_milliseconds) {
  const QTemporaryDir folder;
  QSettings settings(folder.filePath("settings.ini"), QSettings::IniFormat);
  Window window(settings, ConsoleOptions{.listen = "127.0.0.1:0"});
  window.resize(1600, 960);
  window.show();
  Workspace& workspace = window.workspace();
  workspace.commands["view.reset"]->trigger();
  let_run(200);

  qputenv("VITRINE_CONSOLE", to_string(*workspace.subjects.hub().address()).c_str());
  QProcess game;
  std::printf("The window with %s moving entities\n  %-34s %9s %14s\n",
              qPrintable(count_text(count)), "", "done, ms", "worst stall, ms");
  measure_stall(
      "start the game, first snapshot",
      [&] {
        game.start(QCoreApplication::applicationFilePath(), {"--game", QString::number(count)});
      },
      [&] { return child<MapCanvas>(window, "Map canvas").picture().points == count; });
  measure_stalls(window);
  measure_scrolling(child<Grid>(window, "Entities"));
  measure_load("Live, every row changing", workspace, load_milliseconds);
  workspace.commands["game.live"]->trigger();
  measure_load("Idle, the game running", workspace, load_milliseconds);
  game.closeWriteChannel();
  game.waitForFinished();
}

}  // namespace
}  // namespace vitrine::app

int main(int count, char** arguments) {
  const std::string_view first = count > 1 ? arguments[1] : "";
  if (first == "--game" && count == 3)
    return vitrine::bench::run_moving_game(std::stoul(arguments[2]));
  if (count > 2 || (count == 2 && first != "--quick")) {
    std::fputs("usage: console_bench [--quick]\n", stderr);
    return 2;
  }
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
    if (type != QtWarningMsg) std::fprintf(stderr, "%s\n", qPrintable(message));
  });
  const QApplication application(count, arguments);
  const bool quick = first == "--quick";
  vitrine::app::measure_window(quick ? 1'000'000 : 10'000'000, quick ? 1000 : 3000);
  vitrine::app::finish_jobs();
}
