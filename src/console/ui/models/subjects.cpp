#include "console/ui/models/subjects.hpp"

#include <QFile>
#include <QFileInfo>
#include <algorithm>

#include "game/wire/rewind_answer.hpp"

namespace vitrine::app {
namespace {

using hub::EventKind;

constexpr std::size_t most_waiting_problems = 64;

bool is_same_world(const hub::Connection& a, const hub::Connection& b) {
  return a.info().name == b.info().name && a.info().world == b.info().world;
}

// These come many times a second, and concern only the panel that shows them.
bool is_stream(EventKind kind) {
  return kind == EventKind::rows || kind == EventKind::watches || kind == EventKind::statistics ||
         kind == EventKind::systems || kind == EventKind::log || kind == EventKind::past ||
         kind == EventKind::matches;
}

bool needs_the_present(hub::Capability capability) {
  using enum hub::Capability;
  return capability == snapshots || capability == live_rows || capability == live_matches ||
         capability == editing || capability == system_control;
}

}  // namespace

Icon subject_icon(const Subject& subject) {
  if (!subject.game) return Icon::file;
  if (!subject.game->online()) return Icon::gone;
  if (subject.game->misuse()) return Icon::error;
  if (subject.game->silent_since()) return Icon::warning;
  return subject.paused ? Icon::pause : Icon::game;
}

Subjects::Subjects(Activity& activity, std::string token)
    : activity_(activity),
      programs_([this](const std::string& note) {
        call_later(this, [this, note] { activity_.warn(to_qt(note)); });
      }),
      hub_({.on_event = [this](const hub::Event& event) { post(event); },
            .token = std::move(token)}) {
  refresh_timer_.setSingleShot(true);
  connect(&refresh_timer_, &QTimer::timeout, this, [this] {
    if (refresh_held_) return refresh_timer_.start();
    take_snapshot();
  });
}

Subjects::~Subjects() { programs_.close(); }

Status Subjects::listen(const std::string& address) {
  Status status = hub_.listen(address);
  listen_problem_ = printable_text(status.error().message);
  state_changed.notify();
  return status;
}

std::shared_ptr<hub::Connection> Subjects::game() const {
  return current_ ? current_->game : nullptr;
}

ViewPtr Subjects::view() const { return current_ ? current_->snapshot.view : nullptr; }

const Past* Subjects::past() const {
  return current_ && current_->past ? &*current_->past : nullptr;
}

QString Subjects::lacks(hub::Capability capability) const {
  if (!current_) return "No game is connected.";
  if (!current_->game && current_->past) return "This is a recording, not a running game.";
  if (!current_->game) return "This is a saved snapshot, not a running game.";
  const QString reason = printable_text(current_->game->lacks(capability).value_or(""));
  if (reason.isEmpty() && current_->past && needs_the_present(capability)) {
    return "The window shows the past. Go back to live first (F12).";
  }
  if (reason.isEmpty()) return {};
  return capitalised(reason.endsWith('.') ? reason : reason + '.');
}

void Subjects::choose(Subject* subject) {
  if (subject == current_) return;
  if (const auto left = game()) {
    left->stop_following_rows();
    left->follow_systems(false);
  }
  current_ = subject;
  refresh_timer_.stop();
  // A game that cannot send single rows stops for seconds to send all: leave that to the user.
  if ((!view() || keep_fresh_) && lacks(hub::Capability::live_rows).isEmpty()) take_snapshot();
  switched.notify();
  view_changed.notify();
  state_changed.notify();
}

void Subjects::close(Subject& subject) {
  if (subject.game) hub_.forget(*subject.game);
  remove(subject);
}

void Subjects::remove(Subject& subject) {
  const auto found = std::find_if(subjects_.begin(), subjects_.end(),
                                  [&](const auto& other) { return other.get() == &subject; });
  const std::unique_ptr<Subject> removed = std::move(*found);
  subjects_.erase(found);
  if (current_ == &subject)
    choose(subjects_.empty() || !chooses_ ? nullptr : subjects_.back().get());
  release_in_background(std::move(removed->game));
  state_changed.notify();
}

void Subjects::open_file(const QString& path) {
  const QFileInfo file(path);
  const auto read = [name = QFile::encodeName(path).toStdString(),
                     programs = programs_](const std::stop_token&) {
    programs.try_again();
    return open_snapshot_or_recording(name, programs);
  };
  activity_.start("Opening " + file.fileName(), read, [this, file](Replay opened) {
    auto found = std::ranges::find(subjects_, file.absoluteFilePath(), &Subject::path);
    if (found == subjects_.end()) found = subjects_.insert(found, std::make_unique<Subject>());
    Subject& subject = **found;
    subject.name = file.fileName();
    subject.path = file.absoluteFilePath();
    subject.past = std::move(opened.past);
    subject.recording = subject.past ? subject.past->at.recording : nullptr;
    show(subject, std::move(opened.snapshot));
    choose(&subject);
    file_opened.notify(subject.path);
    if (!subject.recording || subject.recording->notes().empty()) return;
    activity_.warn(subject.name + ": " + printable_texts(subject.recording->notes()).join("; "));
  });
}

void Subjects::show_past(Replay moment) {
  if (!current_->past) current_->present = current_->snapshot;
  current_->past = std::move(moment.past);
  show(*current_, std::move(moment.snapshot));
}

void Subjects::show_present() {
  if (!game() || !current_->past) return;
  current_->past.reset();
  // With no snapshot of its own yet, the frame stays until one arrives.
  if (current_->present.view) current_->snapshot = std::exchange(current_->present, {});
  take_snapshot();
  view_changed.notify();
  state_changed.notify();
}

void Subjects::run(wire::RunCommand command) {
  current_->stop.reset();
  game()->run(command);
  state_changed.notify();
}

void Subjects::take_snapshot() {
  if (lacks(hub::Capability::snapshots).isEmpty()) request_snapshot(*current_);
}

void Subjects::cancel_snapshot() {
  if (!game()) return;
  keep_fresh(false);
  current_->snapshot_wanted = false;
  game()->cancel_snapshot();
}

void Subjects::request_snapshot(Subject& subject) {
  subject.snapshot_wanted = subject.game->progress().active;
  subject.game->request_snapshot();
}

void Subjects::keep_fresh(bool on) {
  keep_fresh_ = on;
  refresh_timer_.stop();
  if (on) take_snapshot();
}

void Subjects::refresh_soon() {
  const auto& timings = current_->snapshot.timings;
  if (!timings || refresh_timer_.isActive()) return;
  refresh_timer_.start(static_cast<int>(std::max(500.0, 5 * timings->total_ms)));
}

void Subjects::on_game(EventKind kind, QObject* context, std::function<void()> listener) {
  game_event_.listen(context, [kind, listener = std::move(listener)](EventKind happened) {
    if (happened == kind) listener();
  });
}

// On any thread. An event only says that there is something new, so a second of its kind adds
// nothing, and a flood of them cannot bury the UI thread.
void Subjects::post(const hub::Event& event) {
  const std::lock_guard lock(inbox_mutex_);
  if (!event.connection && inbox_.size() > most_waiting_problems) return;
  const bool repeated = std::any_of(inbox_.begin(), inbox_.end(), [&](const hub::Event& other) {
    return other.kind == event.kind && other.connection == event.connection &&
           other.message == event.message;
  });
  if (repeated) return;
  if (inbox_.empty()) call_later(this, [this] { drain(); });
  inbox_.push_back(event);
}

void Subjects::drain() {
  std::vector<hub::Event> events;
  {
    const std::lock_guard lock(inbox_mutex_);
    events.swap(inbox_);
  }
  for (const hub::Event& event : events) handle(event);
  if (!std::all_of(events.begin(), events.end(), [](auto& e) { return is_stream(e.kind); })) {
    state_changed.notify();
  }
}

void Subjects::handle(const hub::Event& event) {
  if (event.kind == EventKind::connected) return add_game(event.connection);
  if (event.kind == EventKind::problem) return activity_.warn(printable_text(event.message));
  const auto found = std::ranges::find(subjects_, event.connection, &Subject::game);
  if (found == subjects_.end()) return;
  Subject& subject = **found;
  switch (event.kind) {
    case EventKind::forgotten:
      return remove(subject);
    case EventKind::disconnected:
      subject.paused = false;
      subject.stop.reset();
      if (chooses_) activity_.tell(distinct_name(subject) + ": " + printable_text(event.message));
      break;
    case EventKind::snapshot_failed:
      subject.snapshot_wanted = false;
      activity_.fail({subject.name.toStdString() + ": " + event.message});
      break;
    case EventKind::snapshot:
      index_capture(subject);
      break;
    case EventKind::preview:
      index_preview(subject);
      break;
    case EventKind::breakpoint_hit:
      subject.stop = subject.game->time_travel().hit();
      choose(&subject);
      break;
    case EventKind::misuse:
      subject.game->hold_at_misuse();
      choose(&subject);
      break;
    case EventKind::rewound:
      if (!wire::has_rewound(event.message)) return activity_.fail({event.message});
      subject.stop.reset();
      if (!event.message.empty())
        return activity_.warn(subject.name + " has been " + printable_text(event.message));
      activity_.tell(subject.name + " has been rewound");
      break;
    case EventKind::recording:
      report_recording(subject);
      break;
    case EventKind::run_state:
      follow_run_state(subject);
      break;
    default:
      break;
  }
  if (&subject == current_) game_event_.notify(event.kind);
}

void Subjects::add_game(const std::shared_ptr<hub::Connection>& game) {
  Subject& subject = *subjects_.emplace_back(std::make_unique<Subject>());
  subject.name = printable_text(game->info().name);
  subject.game = game;
  if (!chooses_) return;
  activity_.tell(distinct_name(subject) + " has connected");
  const auto shown = this->game();
  const bool restarted = shown && !shown->online() && is_same_world(*shown, *game);
  if (!current_ || restarted) choose(&subject);
}

QString Subjects::distinct_name(const Subject& game) const {
  const std::uint64_t pid = game.game->info().pid;
  const bool shared = std::any_of(subjects_.begin(), subjects_.end(), [&](const auto& other) {
    return other->name == game.name && other->game && other->game->info().pid != pid &&
           other->game->online();
  });
  return shared ? game.name + " (process " + QString::number(pid) + ')' : game.name;
}

void Subjects::index_capture(Subject& subject) {
  subject.indexing.queue(
      [capture = subject.game->capture(), programs = programs_](const std::stop_token&) {
        IndexedSnapshot indexed = index_snapshot(programs.with_fields(capture->snapshot));
        indexed.timings = capture->timings;
        return indexed;
      },
      [this, &subject](IndexedSnapshot indexed) { show_capture(subject, std::move(indexed)); });
  if (subject.snapshot_wanted) request_snapshot(subject);
}

// The first rows are worth showing only in place of nothing.
void Subjects::index_preview(Subject& subject) {
  const auto preview = subject.game->progress().preview;
  if (!preview || subject.game->capture()) return;
  subject.indexing.queue(
      [preview, programs = programs_](const std::stop_token&) {
        IndexedSnapshot indexed = index_snapshot(programs.with_fields(*preview));
        indexed.preview = true;
        return indexed;
      },
      [this, &subject](IndexedSnapshot indexed) { show_capture(subject, std::move(indexed)); });
}

void Subjects::show_capture(Subject& subject, IndexedSnapshot snapshot) {
  if (!subject.past) return show(subject, std::move(snapshot));
  subject.present = std::move(snapshot);
}

void Subjects::show(Subject& subject, IndexedSnapshot snapshot) {
  const ViewPtr earlier = std::exchange(subject.snapshot, std::move(snapshot)).view;
  const auto& notes = subject.snapshot.view->snapshot().notes;
  if (!notes.empty() && !(earlier && earlier->snapshot().notes == notes)) {
    const QString more = notes.size() > 1 ? QString(" (and %1 more)").arg(notes.size() - 1) : "";
    activity_.warn(subject.name + ": " + printable_text(notes.front()) + more);
  }
  if (&subject == current_) {
    refresh_timer_.stop();
    if (keep_fresh_ && !subject.paused) refresh_soon();
    view_changed.notify();
  }
  state_changed.notify();
}

// Says once how each file has ended, also for a game that is not the one shown.
void Subjects::report_recording(Subject& subject) {
  const hub::RecordingState state = subject.game->time_travel().state();
  if (state.writing || std::exchange(subject.reported_files, state.files) == state.files) return;
  QString text = "Recorded " + count_text(state.frames, "frame", "frames") + " to " +
                 QFileInfo(QFile::decodeName(state.path.c_str())).fileName();
  if (state.dropped != 0) text += "; " + count_text(state.dropped) + " were dropped";
  if (!state.problem.empty()) text += ": " + printable_text(state.problem);
  state.problem.empty() ? activity_.tell(text) : activity_.warn(text);
}

// Queries, sorting and pictures should describe the frame that a paused game stands at.
void Subjects::follow_run_state(Subject& subject) {
  subject.paused = subject.game->run_state().paused;
  if ((subject.paused || keep_fresh_) && &subject == current_) take_snapshot();
}

}  // namespace vitrine::app
