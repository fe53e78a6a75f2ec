#include <algorithm>

#include "console/ui/commands/command_sets.hpp"
#include "console/ui/widgets/pick_list.hpp"
#include "console/ui/workspace.hpp"

namespace vitrine::app {
namespace {

using hub::Capability;

void add_snapshot_commands(Workspace& workspace) {
  Commands& commands = workspace.commands;
  Subjects& subjects = workspace.subjects;
  const auto lacks_snapshots = [&subjects] { return subjects.lacks(Capability::snapshots); };
  commands.add({"game.snapshot",
                "Take snapshot",
                Icon::snapshot,
                {"F5"},
                [&subjects] { subjects.take_snapshot(); },
                lacks_snapshots});
  commands.add({"game.keep_fresh",
                "Keep taking snapshots",
                Icon::history,
                {"Ctrl+F5"},
                [&subjects] { subjects.keep_fresh(!subjects.keeps_fresh()); },
                lacks_snapshots,
                [&subjects] { return subjects.keeps_fresh(); }});
  commands.add({"game.live",
                "Live values",
                Icon::live,
                {"Ctrl+L"},
                [&workspace] {
                  workspace.live.set_enabled(!workspace.live.enabled());
                  workspace.filter.set_live(workspace.live.enabled());
                },
                [&subjects] { return subjects.lacks(Capability::live_rows); },
                [&workspace] {
                  return workspace.live.enabled() &&
                         workspace.subjects.lacks(Capability::live_rows).isEmpty();
                }});
  commands.add({"game.cancel",
                "Cancel what is under way",
                Icon::close,
                {"Shift+Esc"},
                [&workspace] {
                  workspace.activity.cancel_all();
                  workspace.subjects.cancel_snapshot();
                },
                [&workspace] {
                  const auto game = workspace.subjects.game();
                  const bool busy =
                      !workspace.activity.title().isEmpty() || (game && game->progress().active);
                  return busy ? "" : "Nothing is under way.";
                }});
}

void add_run_commands(Workspace& workspace) {
  Commands& commands = workspace.commands;
  Subjects& subjects = workspace.subjects;
  const auto paused = [&subjects] {
    return subjects.current() && subjects.current()->paused && !subjects.game()->misuse();
  };
  const auto lacks_pausing = [&subjects] { return subjects.lacks(Capability::pausing); };
  commands.add({"game.pause",
                "Pause or resume",
                Icon::pause,
                {"F6"},
                [&subjects, paused] {
                  subjects.run(paused() ? wire::RunCommand::resume : wire::RunCommand::pause);
                },
                lacks_pausing,
                paused,
                true});
  commands.add({"game.step_frame",
                "Step a frame",
                Icon::step_frame,
                {"F7"},
                [&subjects] { subjects.run(wire::RunCommand::step_frame); },
                lacks_pausing});
  commands.add({"game.step_system",
                "Step one system",
                Icon::step_system,
                {"F8"},
                [&subjects] { subjects.run(wire::RunCommand::step_system); },
                [&subjects] { return subjects.lacks(Capability::system_control); }});
  commands.add({"game.end",
                "End the game at its misuse",
                Icon::close,
                {},
                [&subjects] { subjects.game()->end_at_misuse(); },
                [&subjects] {
                  const auto game = subjects.game();
                  return game && game->online() && game->misuse()
                             ? ""
                             : "The game has not stopped at a misuse.";
                }});
}

void choose_next(Subjects& subjects) {
  const auto& all = subjects.all();
  auto next = std::find_if(all.begin(), all.end(), [&](const auto& subject) {
    return subject.get() == subjects.current();
  });
  if (next == all.end() || ++next == all.end()) next = all.begin();
  subjects.choose(next->get());
}

PickItem item_for_subject(Subjects& subjects, const Subject& subject) {
  // The subject may be gone by the time that it is chosen.
  PickItem item{.text = subject.name, .detail = subject.path, .icon = Icon::file};
  item.choose = [&subjects, game = std::weak_ptr(subject.game), path = subject.path](bool) {
    for (const auto& other : subjects.all()) {
      if (other->game == game.lock() && other->path == path) subjects.choose(other.get());
    }
  };
  if (!subject.game) return item;
  const hub::GameInfo& info = subject.game->info();
  item.text += "  ·  " + printable_text(info.world) + "  ·  " + QString::number(info.pid);
  item.icon = subject_icon(subject);
  item.detail = !subject.game->online()        ? "gone"
                : subject.game->silent_since() ? "does not answer"
                : subject.game->misuse()       ? "stopped at a misuse"
                : subject.paused               ? "paused"
                                               : "";
  return item;
}

void pick_subject(Workspace& workspace) {
  std::vector<PickItem> items;
  for (const auto& subject : workspace.subjects.all()) {
    items.push_back(item_for_subject(workspace.subjects, *subject));
  }
  open_pick_list(&workspace.window, workspace.window.mapToGlobal(QPoint(8, 100)), std::move(items),
                 {.prompt = "A name, a World or a process", .width = 520});
}

}  // namespace

void add_game_commands(Workspace& workspace) {
  add_snapshot_commands(workspace);
  add_run_commands(workspace);
  Subjects& subjects = workspace.subjects;
  const auto lacks_others = [&subjects] {
    return subjects.all().size() > 1 ? "" : "There is no other.";
  };
  workspace.commands.add({.id = "game.next",
                          .text = "Next game or file",
                          .icon = Icon::game,
                          .keys = {"Ctrl+Tab"},
                          .run = [&subjects] { choose_next(subjects); },
                          .obstacle = lacks_others,
                          .starts_group = true});
  workspace.commands.add({.id = "game.find",
                          .text = "Find a game or file…",
                          .icon = Icon::search,
                          .run = [&workspace] { pick_subject(workspace); },
                          .obstacle = lacks_others});
}

}  // namespace vitrine::app
