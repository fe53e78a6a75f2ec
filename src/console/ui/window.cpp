#include "console/ui/window.hpp"

#include <QDropEvent>
#include <QFile>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QTimer>
#include <QToolBar>
#include <QToolButton>
#include <QUrl>
#include <cstdio>

#include "console/ui/commands/command_sets.hpp"
#include "console/ui/misuse_bar.hpp"
#include "console/ui/settings.hpp"
#include "console/ui/status_line.hpp"
#include "console/ui/widgets/banner.hpp"

namespace vitrine::app {
namespace {

QString run_state_text(const Subject* subject) {
  if (!subject) return {};
  if (!subject->game) return subject->past ? "Saved recording" : "Saved snapshot";
  if (!subject->game->online()) return "The game has gone";
  if (subject->game->silent_since()) return "The game does not answer";
  if (subject->game->misuse()) return "Stopped at a misuse";
  const wire::RunState state = subject->game->run_state();
  if (!state.paused) return "Running";
  if (const auto& stop = subject->stop) {
    return "Stopped in frame " + count_text(stop->frame) + ", after " +
           printable_text(stop->system);
  }
  const QString text = "Paused at frame " + count_text(state.frame);
  return state.next_system.empty() ? text : text + ", before " + printable_text(state.next_system);
}

}  // namespace

Window::Window(QSettings& settings, const ConsoleOptions& options)
    : Window(settings, options.token) {
  assemble({panel_kinds()},
           {{"&File"}, {"&Edit"}, {"E&ntity"}, {"&Table"}, {"&Game"}, {"Ti&me"}, {"&View"}});
  workspace_.subjects.programs().look_first_in(options.programs);
  listen(options.listen);
  if (!options.file.empty()) workspace_.subjects.open_file(QFile::decodeName(options.file.c_str()));
}

Window::Window(QSettings& settings, std::string token)
    : workspace_(*this, settings, std::move(token)),
      banner_(new Banner(*this)),
      run_state_(named_label("Run state", "dim")),
      past_(named_label("Past", "past")) {
  apply_theme(*this, settings.value("theme") == "light" ? Theme::light : Theme::dark);
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  const QSize title_bar_and_border(8, 40);
  resize(QSize(1600, 960).boundedTo(screen()->availableSize() - title_bar_and_border));

  Subjects& subjects = workspace_.subjects;
  subjects.switched.listen(this, [this] { workspace_.selection.reset(); });
  for (Notifier<>* notifier : {&subjects.state_changed, &workspace_.activity.changed,
                               &workspace_.filter.shown_changed, &workspace_.selection.changed,
                               &workspace_.selection.group_changed, &workspace_.timeline.changed}) {
    notifier->listen(this, [this] { show_state(); });
  }
  workspace_.activity.message.listen(this, [this](Tone tone, const QString& text) {
    if (tone != Tone::normal) banner_->show_message(tone, text);
    workspace_.commands.refresh();
  });
  workspace_.selection.group_changed.listen(
      this, [this] { workspace_.hold_rows(this, workspace_.selection.group().count > 1); });
  subjects.on_game(hub::EventKind::misuse, this, [this] {
    const Entity named = hub::entity_named_in(*workspace_.subjects.game()->misuse());
    if (named) workspace_.selection.select(named);
  });
  close_after_writing();
  report_unwritten_settings(settings, workspace_.activity, this);

  add_file_commands(workspace_);
  add_entity_commands(workspace_);
  add_game_commands(workspace_);
  add_time_commands(workspace_);
}

void Window::assemble(DockPlan plan, const std::vector<MenuPlan>& menus) {
  auto docks = std::make_unique<Docks>(*this, workspace_, std::move(plan));
  add_window_commands();
  add_shortcut_commands(workspace_);
  build_menus(menus);
  build_tool_bar();
  misuse_ = new MisuseBar(*this, workspace_);
  setStatusBar(new StatusLine(workspace_));
  docks_ = std::move(docks);
  docks_->restore();
  show_state();
}

Window::~Window() = default;

void Window::listen(const std::string& address) {
  const QString usual = to_qt(to_string(wire::Address{}));
  workspace_.activity.check(workspace_.subjects.listen(
      address.empty() ? workspace_.settings.value("listen", usual).toString().toStdString()
                      : address));
}

void Window::add_window_commands() {
  Commands& commands = workspace_.commands;
  const auto switch_theme = [this] {
    const bool light = current_theme() == Theme::dark;
    apply_theme(*this, light ? Theme::light : Theme::dark);
    workspace_.settings.setValue("theme", light ? "light" : "dark");
  };
  commands.add({"view.theme",
                "Switch between dark and light",
                Icon::theme,
                {"Ctrl+Shift+D"},
                switch_theme,
                {},
                {},
                true});
  commands.add({"view.dismiss",
                "Dismiss the message",
                Icon::close,
                {"Ctrl+."},
                [this] { banner_->hide(); },
                [this] { return banner_->isHidden() ? "There is no message." : ""; }});
  commands
      .add({"view.palette",
            "Command palette…",
            Icon::search,
            {"Ctrl+K"},
            [&commands] { commands.open_palette(); }})
      ->setShortcuts({{"Ctrl+K"}, {"Ctrl+Shift+P"}, {"F1"}});
  commands.add({"file.quit", "Quit", Icon::none, {"Ctrl+Q"}, [this] { close(); }, {}, {}, true});
}

void Window::build_menus(const std::vector<MenuPlan>& menus) {
  QSet<const QAction*> listed;
  for (const auto& [title, starts] : menus) {
    QMenu* menu = menuBar()->addMenu(title);
    menu->setToolTipsVisible(true);
    for (const QString& start :
         starts.isEmpty() ? QStringList{title.toLower().remove('&') + '.'} : starts) {
      menu->addSeparator();
      for (const auto& [command, action, usual_keys] : workspace_.commands.all()) {
        if (!command.id.startsWith(start) || listed.contains(action)) continue;
        if (command.starts_group) menu->addSeparator();
        menu->addAction(action);
        listed.insert(action);
      }
    }
  }
}

void Window::add_tool(const char* command, const char* text) {
  QAction* action = workspace_.commands[command];
  tools_->addAction(action);
  if (!text) return;
  action->setIconText(text);
  static_cast<QToolButton*>(tools_->widgetForAction(action))
      ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

void Window::add_tool_group(std::initializer_list<const char*> commands) {
  for (const char* command : commands) add_tool(command);
  tools_->addSeparator();
}

void Window::add_tools() {
  add_tool_group({"file.open", "file.save"});
  add_tool("game.snapshot", " Snapshot");
  add_tool_group({"game.keep_fresh"});
  add_tool_group({"entity.back", "entity.forward"});
  add_tool_group({"edit.undo", "edit.redo", "edit.spawn"});
  add_tool("game.pause", " Pause");
  add_tool("game.step_frame");
  add_tool("game.step_system");
}

void Window::build_tool_bar() {
  const Commands& commands = workspace_.commands;
  tools_ = addToolBar("Tools");
  tools_->setObjectName("Tools");
  tools_->setMovable(false);
  tools_->setIconSize({16, 16});
  add_tools();
  past_item_ = tools_->addWidget(past_);
  auto* live = new QToolButton;
  live->setDefaultAction(commands["time.live"]);
  live->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  live_item_ = tools_->addWidget(live);
  run_state_->setContentsMargins(10, 0, 0, 0);
  run_state_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  run_state_->setMinimumWidth(1);
  tools_->addWidget(run_state_);
  add_tool("view.palette", " Commands");
  add_tool("view.theme");
}

QString Window::title() const {
  const Subject* subject = workspace_.subjects.current();
  return subject ? subject->name + " – Vitrine" : "Vitrine";
}

QString Window::run_state() const { return run_state_text(workspace_.subjects.current()); }

hub::HistoryState Window::history() const {
  const auto game = workspace_.subjects.game();
  return game ? game->history() : hub::HistoryState{};
}

void Window::show_state() {
  if (!assembled()) return;
  const Subject* subject = workspace_.subjects.current();
  // "[*]" in a title is Qt's place for a mark of unsaved changes.
  setWindowTitle(title().replace("[*]", "[*][*]"));
  run_state_->setText(run_state());
  misuse_->refresh();
  const Past* past = workspace_.subjects.past();
  if (past) past_->setText(("The past: " + past->text()).left(64));
  past_item_->setVisible(past != nullptr);
  live_item_->setVisible(past && subject->game);
  QAction* pause = workspace_.commands["game.pause"];
  const bool paused = subject && subject->paused && !subject->game->misuse();
  if (const QString text = paused ? " Resume" : " Pause"; pause->iconText() != text) {
    pause->setIconText(text);
    pause->setIcon(themed_icon(paused ? Icon::resume : Icon::pause));
  }
  const hub::HistoryState steps = history();
  workspace_.commands["edit.undo"]->setText(menu_text("Undo " + printable_text(steps.undo)));
  workspace_.commands["edit.redo"]->setText(menu_text("Redo " + printable_text(steps.redo)));
  workspace_.commands.refresh();
}

void Window::closeEvent(QCloseEvent* event) {
  close_wanted_ = workspace_.activity.writing();
  if (close_wanted_) {
    workspace_.activity.warn("The window will close when the file has been written.");
    return event->ignore();
  }
  docks_->save();
  if (const Status written = write_settings(workspace_.settings); !written) {
    std::fprintf(stderr, "vitrine: %s\n", written.error().message.c_str());
  }
  QMainWindow::closeEvent(event);
}

// If the writing fails, the window stays, to say so and to keep what was to be saved.
void Window::close_after_writing() {
  Activity& activity = workspace_.activity;
  activity.message.listen(this, [this](Tone tone, const QString&) {
    if (tone == Tone::danger) close_wanted_ = false;
  });
  activity.changed.listen(this, [this, &activity] {
    if (!close_wanted_ || activity.writing()) return;
    QTimer::singleShot(0, this, [this] {
      if (close_wanted_) close();
    });
  });
}

QStringList Window::local_files(const QDropEvent& drop) {
  QStringList paths;
  for (const QUrl& url : drop.mimeData()->urls()) {
    if (url.isLocalFile()) paths << url.toLocalFile();
  }
  return paths;
}

void Window::dragEnterEvent(QDragEnterEvent* event) {
  if (!local_files(*event).isEmpty()) event->acceptProposedAction();
}

void Window::dropEvent(QDropEvent* event) {
  for (const QString& path : local_files(*event)) workspace_.subjects.open_file(path);
}

void Window::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::BackButton) workspace_.selection.go_back();
  if (event->button() == Qt::ForwardButton) workspace_.selection.go_forward();
}

}  // namespace vitrine::app
