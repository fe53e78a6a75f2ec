// Moves the window through the current subject's recording: a file, or what a game remembers.
#pragma once

#include <QObject>
#include <QTimer>

#include "console/ui/models/subjects.hpp"

namespace vitrine::app {

class Timeline : public QObject {
 public:
  Timeline(Subjects& subjects, Activity& activity);

  // Null unless it has a frame.
  [[nodiscard]] SharedRecording recording() const;
  // The frame of that recording whose number the user has typed, if there is one.
  [[nodiscard]] std::optional<Instant> frame_named(const QString& number) const;
  // Why there is no frame to go to, or nothing.
  [[nodiscard]] QString obstacle() const;
  [[nodiscard]] hub::RecordingState recorder() const;
  void record(bool on, bool detail);

  // Where the window is, or is about to be. None while it shows a game's present.
  [[nodiscard]] const std::optional<Instant>& cursor() const { return cursor_; }
  void go_to(Instant instant);
  void go_to_present();
  void step_frame(bool forward);
  void step_system(bool forward);
  void play(bool on);
  [[nodiscard]] bool playing() const { return play_timer_.isActive(); }

  Notifier<> changed;
  Notifier<> grown;  // recording() is another

 private:
  void start_over();
  void fetch();
  void load(Instant instant);
  [[nodiscard]] std::optional<Instant> neighbour(bool forward) const;

  Subjects& subjects_;
  Activity& activity_;
  std::optional<Instant> cursor_;
  std::shared_ptr<recording::Player> player_;  // of the cursor's recording
  QTimer play_timer_;
  QTimer fetch_timer_;
  Job loading_;
  Job fetching_;
};

}  // namespace vitrine::app
