#include <QLabel>
#include <QToolButton>

#include "console/history/search.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/widgets/frame_track.hpp"
#include "console/ui/widgets/query_box.hpp"

namespace vitrine::app {
namespace {

class TimelinePanel : public Panel {
 public:
  explicit TimelinePanel(Workspace& workspace) : Panel(workspace) {
    Timeline& timeline = workspace.timeline;
    set_content(track_);
    show_content();
    track_->on_seek = [&timeline](Instant instant) { timeline.go_to(std::move(instant)); };
    track_->on_step = [&timeline](bool forward, bool by_system) {
      by_system ? timeline.step_system(forward) : timeline.step_frame(forward);
    };
    track_->on_play = [&timeline] { timeline.play(!timeline.playing()); };
    add_search();
    add_tools();
    refresh_on(timeline.changed);
    refresh_on(workspace.subjects.state_changed);
    workspace.subjects.switched.listen(this, [this] { track_->zoom_out(); });
    workspace.subjects.file_opened.listen(this, [this](const QString&) {
      if (workspace_.timeline.recording()) workspace_.commands["view.timeline"]->trigger();
    });
  }

 private:
  void add_tools() {
    add_tool("time.record", "Record");
    add_tool("time.detail");
    add_tool("time.file");
    add_tool(plain_label("   "));
    for (const char* id : {"time.previous_frame", "time.previous_system", "time.play",
                           "time.next_system", "time.next_frame"}) {
      add_tool(id);
    }
    summary_->setContentsMargins(12, 0, 8, 0);
    add_tool(summary_, 3);
    add_tool(search_, 2);
    add_tool("time.rewind", "Rewind to here");
  }

  void add_search() {
    name_widget(search_, "Frame search", "Find the first frame where a query matches");
    search_->setPlaceholderText("Find the first frame where…  Health.hp < 0");
    search_->setProperty("role", "compact");
    search_->setMaximumWidth(420);
    search_->on_checked = [this] { invalidate(); };
    search_->on_submit = [this] { find_first(); };
    search_->on_query = search_->on_history = [] {};
    search_->on_leave = [this] { track_->setFocus(); };
    workspace_.subjects.view_changed.listen(
        this, [this] { search_->set_view(workspace_.subjects.view()); });
    const auto focus = [this] {
      workspace_.commands["view.timeline"]->trigger();
      refresh();
      search_->setFocus();
      search_->selectAll();
    };
    workspace_.commands.add({"time.find",
                             "Find the first frame where a query matches",
                             Icon::search,
                             {"F3"},
                             focus,
                             [this] { return workspace_.timeline.obstacle(); },
                             {},
                             true});
  }

  void find_first() {
    const SharedRecording frames = workspace_.timeline.recording();
    if (!frames || search_->text().trimmed().isEmpty()) return;
    const auto missing = std::make_shared<diagnosis::MissingFrames>();
    const ViewPtr view = workspace_.subjects.view();
    std::string doubt;
    const char* perhaps = ", and perhaps earlier: ";
    if (view) {
      const analysis::Query query(*view, search_->text().toStdString());
      doubt = query.doubt();
      if (!doubt.empty() && query.doubts_matches()) perhaps = ", but perhaps falsely: ";
    }
    workspace_.activity.start(
        "Searching the recording",
        [frames, missing, query = search_->text().toStdString()](const std::stop_token& stop) {
          auto found =
              diagnosis::first_match(frames, query, {}, {.stop = stop, .missing = missing.get()});
          return !found || *found ? found
                                  : diagnosis::first_passing_match(frames, query, {.stop = stop});
        },
        [this, frames, missing, doubt, perhaps,
         subject = workspace_.subjects.current()](const std::optional<diagnosis::Match>& match) {
          if (subject != workspace_.subjects.current()) return;
          QString lack = *missing ? to_qt(missing->text()) : QString();
          if (!doubt.empty()) lack += (*missing ? ", and " : "") + to_qt(doubt);
          lack += '.';
          if (!match) {
            return workspace_.activity.warn(
                *missing || !doubt.empty()
                    ? "Cannot tell: the recorded frames do not match, but " + lack
                    : "The query matches in no recorded frame.");
          }
          const diagnosis::Moment& when = match->when;
          workspace_.timeline.go_to({frames, when.position, when.step});
          workspace_.selection.select(match->entity);
          if (match->onset != diagnosis::Onset::seen) {
            return workspace_.activity.warn(to_qt(to_string(match->entity)) + " matches in frame " +
                                            count_text(when.frame) + ", but " +
                                            to_qt(std::string(onset_text(match->onset))) + '.');
          }
          const QString place = " in frame " + count_text(when.frame) +
                                (when.step ? ", after " + printable_text(when.system) : QString());
          const QString entity = to_qt(to_string(match->entity));
          if (!*missing && doubt.empty())
            return workspace_.activity.tell(entity + " first matches" + place);
          workspace_.activity.warn(entity + " matches" + place + perhaps + lack);
        });
  }

  [[nodiscard]] QString summary() const {
    if (search_->error()) return to_qt(search_->error()->describe());
    QStringList parts;
    if (const Past* past = workspace_.subjects.past(); past && past->at.step) {
      parts << QString("Step %1 of %2").arg(*past->at.step + 1).arg(past->detail.steps.size());
    }
    if (const SharedRecording frames = workspace_.timeline.recording()) {
      parts << count_text(frames->frames().size(), "frame", "frames");
      parts << printable_texts(frames->notes());
    }
    if (const hub::RecordingState state = workspace_.timeline.recorder(); state.writing) {
      parts << "Writing a file: " + count_text(state.frames, "frame", "frames") + ", " +
                   bytes_text(state.bytes);
    }
    return parts.join("  ·  ");
  }

  [[nodiscard]] QString placeholder() const {
    if (!workspace_.subjects.current()) return "Run a game to record it, or open a .vrec file.";
    const bool off = workspace_.commands["time.record"]->isEnabled() &&
                     !workspace_.timeline.recorder().following;
    return off ? "Press Record to keep the game's last frames, and see who wrote each value."
               : workspace_.timeline.obstacle();
  }

  void refresh() override {
    const Timeline& timeline = workspace_.timeline;
    track_->show_frames(timeline.recording(), timeline.cursor(), placeholder());
    search_->setEnabled(timeline.recording() != nullptr);
    search_->setToolTip(timeline.recording() ? QString() : tooltip_text(timeline.obstacle()));
    summary_->setText(summary());
    summary_->setToolTip(tooltip_text(summary_->text()));
    if (std::exchange(playing_, timeline.playing()) != timeline.playing()) {
      workspace_.commands["time.play"]->setIcon(themed_icon(playing_ ? Icon::pause : Icon::resume));
    }
  }

  FrameTrack* track_ = new FrameTrack;
  QueryBox* search_ = new QueryBox;
  QLabel* summary_ = clipped_label("Timeline summary", "dim");
  bool playing_ = false;
};

}  // namespace

Panel* make_timeline_panel(Workspace& workspace) { return new TimelinePanel(workspace); }

}  // namespace vitrine::app
