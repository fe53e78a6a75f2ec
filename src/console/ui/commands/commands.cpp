#include "console/ui/commands/commands.hpp"

#include <QMenu>
#include <algorithm>

#include "console/ui/text.hpp"
#include "console/ui/widgets/pick_list.hpp"

namespace vitrine::app {
namespace {

void refresh_entry(const Commands::Entry& entry) {
  const auto& [command, action, usual_keys] = entry;
  const QString obstacle = command.obstacle ? command.obstacle() : QString();
  QString tip = QString(command.text).remove("…");
  if (!command.keys.isEmpty()) tip += "  (" + command.keys.toString(QKeySequence::NativeText) + ')';
  action->setEnabled(obstacle.isEmpty());
  action->setToolTip(tooltip_text(obstacle.isEmpty() ? tip : tip + '\n' + obstacle));
  if (command.checked) action->setChecked(command.checked());
}

}  // namespace

QAction* Commands::add(Command command) {
  auto* action = new QAction(&window_);
  action->setObjectName(command.id);
  QObject::connect(action, &QAction::triggered, &window_, [this, index = entries_.size()] {
    const std::function<void()> run = entries_[index].command.run;
    run();
    refresh();
  });
  window_.addAction(action);
  entries_.push_back({std::move(command), action});
  change(action->objectName(), [](Command&) {});
  return action;
}

void Commands::change(const QString& id, const std::function<void(Command&)>& alter) {
  auto& [command, action, usual_keys] = entries_[index_of(id)];
  alter(command);
  action->setText(command.text);
  action->setIcon(themed_icon(command.icon));
  action->setCheckable(command.checked != nullptr);
  // A switch shows its tick in menus.
  action->setIconVisibleInMenu(!action->isCheckable());
  for (Entry& other : entries_) {
    if (other.usual_keys == command.keys) other.usual_keys = {};
  }
  usual_keys = command.keys;
  bind(id, usual_keys);
}

QString Commands::bind(const QString& id, const QKeySequence& keys) {
  QString loser;
  for (auto& [command, action, usual_keys] : entries_) {
    if (command.id == id) {
      command.keys = keys;
      if (action->shortcut() != keys) action->setShortcut(keys);
    } else if (QList<QKeySequence> others = action->shortcuts();
               !keys.isEmpty() && others.removeAll(keys) > 0) {
      action->setShortcuts(others);
      command.keys = action->shortcut();
      loser = command.text;
    }
  }
  return loser;
}

std::size_t Commands::index_of(const QString& id) const {
  const auto found = std::find_if(entries_.begin(), entries_.end(),
                                  [&](const Entry& entry) { return entry.command.id == id; });
  if (found == entries_.end()) qFatal("vitrine: there is no command %s", qPrintable(id));
  return static_cast<std::size_t>(found - entries_.begin());
}

QAction* Commands::operator[](const QString& id) const { return entries_[index_of(id)].action; }

void Commands::refresh() const { std::for_each(entries_.begin(), entries_.end(), refresh_entry); }

void Commands::open_palette() const {
  constexpr int width = 640;
  std::vector<PickItem> items;
  for (const auto& [command, action, usual_keys] : entries_) {
    items.push_back({.text = command.text,
                     .detail = command.keys.toString(QKeySequence::NativeText),
                     .icon = action->isChecked() ? Icon::check : command.icon,
                     .obstacle = command.obstacle ? command.obstacle() : QString(),
                     .choose = [chosen = action](bool) { chosen->trigger(); }});
  }
  std::stable_partition(items.begin(), items.end(),
                        [](const PickItem& item) { return item.obstacle.isEmpty(); });
  open_pick_list(&window_, window_.mapToGlobal(QPoint((window_.width() - width) / 2, 72)),
                 std::move(items), {.prompt = "Type a command", .width = width});
}

void add_menu_item(QMenu& menu, Icon icon, const QString& text, const QString& obstacle,
                   std::function<void()> run) {
  QAction* action = menu.addAction(themed_icon(icon), menu_text(text));
  action->setEnabled(obstacle.isEmpty());
  action->setToolTip(tooltip_text(obstacle.isEmpty() ? text : obstacle));
  QObject::connect(action, &QAction::triggered, &menu, std::move(run));
}

}  // namespace vitrine::app
