#include "console/ui/models/timeline.hpp"

namespace vitrine::app {

Timeline::Timeline(Subjects& subjects, Activity& activity)
    : subjects_(subjects), activity_(activity) {
  play_timer_.setInterval(1000 / 60);
  play_timer_.setTimerType(Qt::PreciseTimer);
  connect(&play_timer_, &QTimer::timeout, this, [this] {
    const auto next = neighbour(true);
    next ? load(*next) : play(false);
  });
  fetch_timer_.setSingleShot(true);
  fetch_timer_.setInterval(150);
  connect(&fetch_timer_, &QTimer::timeout, this, [this] { fetch(); });
  subjects.on_game(hub::EventKind::past, this, [this] {
    if (!fetch_timer_.isActive()) fetch_timer_.start();
  });
  subjects.switched.listen(this, [this] { start_over(); });
  subjects.file_opened.listen(this, [this](const QString&) { start_over(); });
  for (const auto kind :
       {hub::EventKind::breakpoint_hit, hub::EventKind::rewound, hub::EventKind::misuse}) {
    subjects.on_game(kind, this, [this] { go_to_present(); });
  }
}

SharedRecording Timeline::recording() const {
  return subjects_.current() ? subjects_.current()->recording : nullptr;
}

std::optional<Instant> Timeline::frame_named(const QString& number) const {
  bool valid = false;
  const std::uint64_t wanted = number.toULongLong(&valid);
  const auto position = recording() && valid ? recording()->find_number(wanted) : std::nullopt;
  return position ? std::optional(Instant{recording(), *position}) : std::nullopt;
}

QString Timeline::obstacle() const {
  if (recording()) return {};
  QString reason = subjects_.lacks(hub::Capability::recording);
  if (!reason.isEmpty()) return reason;
  return recorder().following ? "The game has not ended a frame yet." : "The recorder is off.";
}

hub::RecordingState Timeline::recorder() const {
  return subjects_.game() ? subjects_.game()->time_travel().state() : hub::RecordingState{};
}

void Timeline::record(bool on, bool detail) {
  if (!subjects_.game()) return;
  activity_.check(subjects_.game()->time_travel().follow(on, detail));
  changed.notify();
}

void Timeline::start_over() {
  play_timer_.stop();
  loading_.cancel();
  fetching_.cancel();
  player_.reset();
  cursor_ = subjects_.past() ? std::optional(subjects_.past()->at) : std::nullopt;
  fetch();
  grown.notify();
  changed.notify();
}

void Timeline::fetch() {
  if (!subjects_.game()) return;
  fetching_.queue(
      [game = subjects_.game(), programs = subjects_.programs()](const std::stop_token&) {
        const SharedRecording past = game->time_travel().past();
        return std::pair(std::weak_ptr(past), freed_in_background(programs.with_fields(*past)));
      },
      [this](auto fetched) {
        auto& [source, past] = fetched;
        Subject& subject = *subjects_.current();
        const bool same =
            !source.owner_before(subject.fetched) && !subject.fetched.owner_before(source);
        if (past->frames().empty() || same) return;
        subject.fetched = source;
        subject.recording = std::move(past);
        grown.notify();
        changed.notify();
      });
}

void Timeline::go_to(Instant instant) {
  play_timer_.stop();
  load(std::move(instant));
}

void Timeline::load(Instant instant) {
  if (!player_ || !cursor_ || cursor_->recording != instant.recording) {
    player_ = freed_in_background(std::make_shared<recording::Player>(instant.recording));
  }
  cursor_ = instant;
  loading_.queue(
      [player = player_, instant](const std::stop_token&) { return replay(*player, instant); },
      [this](Result<Replay> found) {
        if (found) return subjects_.show_past(std::move(*found));
        start_over();
        activity_.fail(found.error());
      });
  changed.notify();
}

void Timeline::go_to_present() {
  subjects_.show_present();
  start_over();
}

std::optional<Instant> Timeline::neighbour(bool forward) const {
  const SharedRecording latest = recording();
  if (!latest || (!cursor_ && forward)) return {};
  if (!cursor_) return Instant{latest, latest->frames().size() - 1};
  const auto& [frames, position, step] = *cursor_;
  if (!forward) return position == 0 ? std::nullopt : std::optional(Instant{frames, position - 1});
  if (position + 1 < frames->frames().size()) return Instant{frames, position + 1};
  // A live game has gone on meanwhile.
  const auto same = latest->find_serial(cursor_->frame().serial);
  const std::size_t next = same ? *same + 1 : 0;
  return next < latest->frames().size() ? std::optional(Instant{latest, next}) : std::nullopt;
}

void Timeline::step_frame(bool forward) {
  if (const auto next = neighbour(forward)) go_to(*next);
}

void Timeline::step_system(bool forward) {
  // Only a frame that has arrived tells how many steps it has.
  if (loading_.running()) return;
  if (const Past* past = subjects_.past(); past && past->at.frame().detailed) {
    const std::size_t count = past->detail.steps.size();
    const std::size_t done = past->at.step ? *past->at.step + 1 : count;
    if (forward ? done < count : done > 1) {
      return go_to({past->at.recording, past->at.position, forward ? done : done - 2});
    }
  }
  if (auto next = neighbour(forward)) {
    next->step = forward ? 0 : Instant::last_step;
    go_to(*next);
  }
}

void Timeline::play(bool on) {
  if (on && recording() && !neighbour(true)) load({recording(), 0});
  on ? play_timer_.start() : play_timer_.stop();
  changed.notify();
}

}  // namespace vitrine::app
