// The games and files that the window can show, and the one that it is showing. The hub's events
// cross to the UI thread here.
#pragma once

#include <QObject>
#include <QString>
#include <QTimer>
#include <memory>
#include <mutex>
#include <vector>

#include "console/hub/hub.hpp"
#include "console/symbols/programs.hpp"
#include "console/ui/icons.hpp"
#include "console/ui/jobs.hpp"
#include "console/ui/models/activity.hpp"
#include "console/ui/models/indexed_snapshot.hpp"
#include "console/ui/models/past.hpp"
#include "console/ui/notifier.hpp"

namespace vitrine::app {

// One World of a game, or a file.
struct Subject {
  QString name;
  QString path;                           // of a file
  std::shared_ptr<hub::Connection> game;  // null for a file
  IndexedSnapshot snapshot;               // Its view is null until the first one is whole.
  bool snapshot_wanted = false;           // as soon as the one under way has arrived
  bool paused = false;
  std::optional<wire::BreakpointHit> stop;  // that the game still stands at
  Job indexing;
  std::uint64_t reported_files = 0;  // recordings whose end the user has been told of

  SharedRecording recording;                          // Null unless it has a frame.
  std::weak_ptr<const recording::Recording> fetched;  // The hub's, of which that is a copy.
  std::optional<Past> past;                           // If set, `snapshot` is of that moment,
  IndexedSnapshot present;                            // and a game's latest waits here.
};

// A file, or a game that runs, is paused, does not answer or has gone.
[[nodiscard]] Icon subject_icon(const Subject& subject);

class Subjects : public QObject {
 public:
  Subjects(Activity& activity, std::string token);
  ~Subjects() override;

  [[nodiscard]] hub::Hub& hub() { return hub_; }
  // It gives classes their fields. Whatever comes from the hub goes through it, in a Job.
  [[nodiscard]] const symbols::Programs& programs() const { return programs_; }
  Status listen(const std::string& address);
  // Why the last listen() failed.
  [[nodiscard]] const QString& listen_problem() const { return listen_problem_; }

  [[nodiscard]] const std::vector<std::unique_ptr<Subject>>& all() const { return subjects_; }
  // Each of these is null if there is none.
  [[nodiscard]] Subject* current() const { return current_; }
  [[nodiscard]] std::shared_ptr<hub::Connection> game() const;
  [[nodiscard]] ViewPtr view() const;
  [[nodiscard]] const Past* past() const;
  [[nodiscard]] std::uint32_t protocol() const { return game() ? game()->info().protocol : 0; }
  // Why the current subject cannot do this, or nothing if it can.
  [[nodiscard]] QString lacks(hub::Capability capability) const;

  void choose(Subject* subject);
  // From now on, a game that connects or is left over is not shown until it is chosen.
  void wait_to_be_told() { chooses_ = false; }
  void close(Subject& subject);
  void open_file(const QString& path);
  // Only the Timeline calls these two.
  void show_past(Replay moment);
  void show_present();
  void run(wire::RunCommand command);
  void take_snapshot();
  void cancel_snapshot();
  // Takes snapshots again and again, but never so often that the game feels it.
  void keep_fresh(bool on);
  [[nodiscard]] bool keeps_fresh() const { return keep_fresh_; }
  // Takes one more at that pace.
  void refresh_soon();
  // Puts those off, as while several rows are selected, which a new snapshot would undo.
  void hold_refresh(bool held) { refresh_held_ = held; }

  // Calls `listener` when the current game sends this event.
  void on_game(hub::EventKind kind, QObject* context, std::function<void()> listener);

  Notifier<> state_changed;  // the list, or what any subject is doing or can do
  Notifier<> switched;
  Notifier<> view_changed;  // also after each switch
  Notifier<QString> file_opened;

 private:
  void post(const hub::Event& event);
  void drain();
  void handle(const hub::Event& event);
  void add_game(const std::shared_ptr<hub::Connection>& game);
  void remove(Subject& subject);
  void index_capture(Subject& subject);
  void index_preview(Subject& subject);
  void show(Subject& subject, IndexedSnapshot snapshot);
  void show_capture(Subject& subject, IndexedSnapshot snapshot);
  // Its name, and its process if another has the same.
  [[nodiscard]] QString distinct_name(const Subject& game) const;
  void report_recording(Subject& subject);
  void follow_run_state(Subject& subject);
  void request_snapshot(Subject& subject);

  Activity& activity_;
  symbols::Programs programs_;
  std::vector<std::unique_ptr<Subject>> subjects_;
  Subject* current_ = nullptr;
  Notifier<hub::EventKind> game_event_;
  QString listen_problem_;
  bool chooses_ = true;
  bool keep_fresh_ = false;
  bool refresh_held_ = false;
  QTimer refresh_timer_;

  std::mutex inbox_mutex_;
  std::vector<hub::Event> inbox_;
  hub::Hub hub_;  // Last, so that its threads stop before the inbox goes.
};

}  // namespace vitrine::app
