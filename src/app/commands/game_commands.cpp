#include <algorithm>

#include "app/commands/command_sets.hpp"
#include "app/workspace.hpp"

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
                [&workspace] { workspace.live.set_enabled(!workspace.live.enabled()); },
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
  const auto paused = [&subjects] { return subjects.current() && subjects.current()->paused; };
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
}

void choose_next(Subjects& subjects) {
  const auto& all = subjects.all();
  auto next = std::find_if(all.begin(), all.end(), [&](const auto& subject) {
    return subject.get() == subjects.current();
  });
  if (next == all.end() || ++next == all.end()) next = all.begin();
  subjects.choose(next->get());
}

}  // namespace

void add_game_commands(Workspace& workspace) {
  add_snapshot_commands(workspace);
  add_run_commands(workspace);
  Subjects& subjects = workspace.subjects;
  workspace.commands.add(
      {.id = "game.next",
       .text = "Next game or file",
       .icon = Icon::game,
       .keys = {"Ctrl+Tab"},
       .run = [&subjects] { choose_next(subjects); },
       .obstacle = [&subjects] { return subjects.all().size() > 1 ? "" : "There is no other."; },
       .starts_group = true});
}

}  // namespace vitrine::app
