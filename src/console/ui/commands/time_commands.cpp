#include <QFile>
#include <QMenu>

#include "console/history/breakpoints.hpp"
#include "console/ui/commands/command_sets.hpp"
#include "console/ui/widgets/form.hpp"
#include "console/ui/workspace.hpp"

namespace vitrine::app {
namespace {

void record_to_file(Workspace& workspace) {
  const auto game = workspace.subjects.game();
  if (game->time_travel().state().writing) {
    return workspace.activity.start_writing("Finishing the recording", [game](const auto&) {
      game->time_travel().stop_file();
      return Status();
    });
  }
  choose_save_path(
      workspace, "Record to a file", {"Recording (*.vrec)"},
      [&workspace, game](const QString& path) {
        const hub::RecordingState state = game->time_travel().state();
        workspace.activity.check(game->time_travel().start_file(
            {QFile::encodeName(path).toStdString(), state.detail || !state.following, true}));
      });
}

void add_recorder_commands(Workspace& workspace) {
  Timeline& timeline = workspace.timeline;
  const auto lacks = [&workspace] { return workspace.subjects.lacks(hub::Capability::recording); };
  const auto on = [&timeline] { return timeline.recorder().following; };
  const auto detailed = [&timeline, on] { return on() && timeline.recorder().detail; };
  Commands& commands = workspace.commands;
  commands.add({"time.record",
                "Record",
                Icon::record,
                {"Ctrl+F9"},
                [&timeline, on] { timeline.record(!on(), true); },
                lacks,
                on});
  commands.add({"time.detail",
                "Record who wrote each value",
                Icon::system,
                {},
                [&timeline, detailed] { timeline.record(true, !detailed()); },
                lacks,
                detailed});
  commands.add({"time.file",
                "Record to a file…",
                Icon::save,
                {"Ctrl+Shift+F9"},
                [&workspace] { record_to_file(workspace); },
                lacks,
                [&timeline] { return timeline.recorder().writing; }});
}

void ask_for_frame(Workspace& workspace) {
  const auto submit = [&timeline = workspace.timeline](const QStringList& texts) -> Status {
    const auto frame = timeline.frame_named(QString(texts[0]).remove(','));
    if (!frame) return Error{"The recording has no frame " + texts[0].toStdString() + '.'};
    timeline.go_to(*frame);
    return {};
  };
  const auto frames = workspace.timeline.recording()->frames();
  open_form(&workspace.window,
            {.title = "Go to frame",
             .explanation = "The recording goes from frame " + count_text(frames.front().number) +
                            " to " + count_text(frames.back().number) + '.',
             .fields = {{"Frame"}},
             .verb = "Go",
             .submit = submit});
}

void add_travel_commands(Workspace& workspace) {
  Timeline& timeline = workspace.timeline;
  Commands& commands = workspace.commands;
  const auto lacks = [&timeline] { return timeline.obstacle(); };
  const auto lacks_steps = [&timeline]() -> QString {
    if (!timeline.recording()) return timeline.obstacle();
    const auto& frame =
        timeline.cursor() ? timeline.cursor()->frame() : timeline.recording()->frames().back();
    return frame.detailed || frame.rewound ? "" : "This frame was recorded without its systems.";
  };
  commands.add({"time.play",
                "Play the recording",
                Icon::resume,
                {"Ctrl+P"},
                [&timeline] { timeline.play(!timeline.playing()); },
                lacks,
                [&timeline] { return timeline.playing(); },
                true});
  commands.add({"time.previous_frame",
                "Previous frame",
                Icon::previous_frame,
                {"Ctrl+["},
                [&timeline] { timeline.step_frame(false); },
                lacks});
  commands.add({"time.next_frame",
                "Next frame",
                Icon::step_frame,
                {"Ctrl+]"},
                [&timeline] { timeline.step_frame(true); },
                lacks});
  commands.add({"time.previous_system",
                "Previous system",
                Icon::previous_system,
                {"Alt+["},
                [&timeline] { timeline.step_system(false); },
                lacks_steps});
  commands.add({"time.next_system",
                "Next system",
                Icon::step_system,
                {"Alt+]"},
                [&timeline] { timeline.step_system(true); },
                lacks_steps});
  commands.add({"time.go_to",
                "Go to frame…",
                Icon::forward,
                {"Ctrl+J"},
                [&workspace] { ask_for_frame(workspace); },
                lacks});
}

void add_return_commands(Workspace& workspace) {
  Subjects& subjects = workspace.subjects;
  const auto lacks_past = [&subjects]() -> QString {
    if (!subjects.game()) return subjects.lacks(hub::Capability::recording);
    return subjects.past() ? "" : "The window shows the present. Choose a frame in the Timeline.";
  };
  workspace.commands.add({"time.live",
                          "Back to live",
                          Icon::live,
                          {"F12"},
                          [&workspace] { workspace.timeline.go_to_present(); },
                          lacks_past,
                          {},
                          true});
  const auto rewind = [&workspace, &subjects] {
    workspace.activity.check(
        subjects.game()->time_travel().rewind(subjects.past()->at.frame().serial));
  };
  workspace.commands.add({"time.rewind",
                          "Rewind the game to the end of this frame",
                          Icon::rewind,
                          {"Ctrl+F12"},
                          rewind,
                          [&subjects, lacks_past] {
                            const QString reason = subjects.lacks(hub::Capability::rewind);
                            return reason.isEmpty() ? lacks_past() : reason;
                          }});
}

QString lacks_history(const Workspace& workspace) {
  return workspace.timeline.recording() ? QString()
                                        : workspace.subjects.lacks(hub::Capability::recording);
}

void add_question_commands(Workspace& workspace) {
  const auto of_entity = [&workspace](const QString& reason) {
    return reason.isEmpty() && !workspace.selection.entity() ? "No entity is selected." : reason;
  };
  const auto lacks_breakpoints = [&workspace] { return workspace.lacks_breakpoints(); };
  const auto break_on_death = [&workspace] {
    const std::string id = to_string(workspace.selection.entity());
    add_breakpoint(
        workspace,
        diagnosis::break_on_death(*workspace.subjects.view(), id, workspace.subjects.protocol()),
        id + " dies");
  };
  Commands& commands = workspace.commands;
  commands.add({"time.entity_history",
                "History of this entity",
                Icon::history,
                {},
                [&workspace] { ask_history(workspace, workspace.selection.entity(), {}); },
                [=, &workspace] { return of_entity(lacks_history(workspace)); },
                {},
                true});
  commands.add({"time.break_on_death",
                "Break when this entity dies",
                Icon::breakpoint,
                {},
                break_on_death,
                [=] { return of_entity(lacks_breakpoints()); }});
  commands.add({"time.trap",
                "New breakpoints also stop in the debugger",
                Icon::bug,
                {},
                [&workspace] { workspace.breakpoints_trap = !workspace.breakpoints_trap; },
                lacks_breakpoints,
                [&workspace] { return workspace.breakpoints_trap; }});
}

}  // namespace

void add_time_commands(Workspace& workspace) {
  add_recorder_commands(workspace);
  add_travel_commands(workspace);
  add_return_commands(workspace);
  add_question_commands(workspace);
}

void ask_history(Workspace& workspace, Entity entity, const std::string& field) {
  // A game with a recorder of its own then hands over what it remembers.
  if (workspace.subjects.lacks(hub::Capability::recording).isEmpty() &&
      !workspace.timeline.recording() && !workspace.timeline.recorder().following) {
    workspace.timeline.record(true, true);
  }
  workspace.history_wanted.notify(entity, field);
}

bool add_breakpoint(Workspace& workspace, Result<wire::Breakpoint> breakpoint,
                    const std::string& label) {
  const auto game = workspace.subjects.game();
  if (!game) return false;
  if (breakpoint) breakpoint->trap = workspace.breakpoints_trap;
  const Result<std::uint64_t> added =
      breakpoint ? game->time_travel().add_breakpoint(*breakpoint, label) : breakpoint.error();
  added ? workspace.commands["view.breakpoints"]->trigger()
        : workspace.activity.fail(added.error());
  return static_cast<bool>(added);
}

void add_past_items(QMenu& menu, Workspace& workspace, Entity entity, const std::string& field) {
  add_menu_item(menu, Icon::history, "Who wrote this?", lacks_history(workspace),
                [&workspace, entity, field] { ask_history(workspace, entity, field); });
  const auto watch = [&workspace, entity, field, view = workspace.subjects.view()] {
    const std::string id = entity ? to_string(entity) : "";
    add_breakpoint(workspace,
                   diagnosis::break_on_change(*view, field, id, workspace.subjects.protocol()),
                   field + (entity ? " of " + id : "") + " changes");
  };
  add_menu_item(menu, Icon::breakpoint, "Break when this changes", workspace.lacks_breakpoints(),
                watch);
  menu.addSeparator();
}

}  // namespace vitrine::app
