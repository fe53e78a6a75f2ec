#pragma once

#include "game/probe/game_thread.hpp"
#include "game/probe/mailbox.hpp"
#include "game/probe/responder.hpp"
#include "game/probe/tracer.hpp"
#include "game/wire/channel.hpp"

#include <vitrine/probe.hpp>
#include <vitrine/source.hpp>

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

namespace vitrine::probing {

// The inside of a Probe: a thread that dials the console and holds one Session after another.
class Link {
 public:
  enum class Start : std::uint8_t {
    at_once,
    // Leaves time for an explicit Probe to take over, and for a scratch World to end, unseen.
    after_first_frame,
  };

  // Null if the address is "off" and the recorder is too. `hints` lives as long as `source`.
  static std::shared_ptr<Link> open(Source& source, ProbeOptions options,
                                    std::atomic<std::uint32_t>& calls, Start start,
                                    WriteHints* hints = nullptr);
  Link(Source& source, ProbeOptions options, std::atomic<std::uint32_t>& calls, WriteHints* hints);
  // Afterwards neither the Source nor `calls` is touched again.
  void close();
  // For a program that ends without close(): the console gets the last frames and a Goodbye. Any
  // thread may call them at any moment, even from a signal handler.
  void record_last_steps() { record_last_steps(game_waits()); }
  void begin_to_leave();
  void wait_until_left();

  [[nodiscard]] std::string problem() const;
  [[nodiscard]] bool holds_game() const { return serving_.load(std::memory_order_relaxed); }

  // For the game's thread, with the number of frames that the Probe has counted.
  [[nodiscard]] Mailbox& mailbox() { return mailbox_; }
  void begin_scheduled_frame(std::uint64_t frames);
  void end_frame(std::uint64_t frames);
  bool before_system(std::string_view name, std::uint64_t frames);
  void serve(std::uint64_t frames);
  // Around a system or a scope. If the first returns false, the step is not followed.
  [[nodiscard]] bool begin_step(StepKind kind, std::string_view name, std::uint64_t frames);
  void end_step(StepKind kind);
  Status save_recording(const std::string& path);
  bool wait_for_recording(double seconds, std::uint64_t frames);
  static void stop_at_misuse(Probe& probe, wire::Misuse misuse, bool readable);

 private:
  class Turn;

  [[nodiscard]] bool has_console() const;
  void set_frames(std::uint64_t frames);
  void do_work(Work given);
  void rewind(std::uint64_t serial);
  // True if there were any, and the game is to stand still.
  bool report_hits();
  void stop_at_hits();
  void note_recorded_frame();
  // Whether no other thread can be running the game.
  [[nodiscard]] bool game_waits() const {
    return game_thread_.is_this() || game_thread_.has_ended();
  }
  // Records what has happened since the last frame ended, if that is part of a frame. False if one
  // may have begun, and cannot be recorded.
  [[nodiscard]] bool record_frame_so_far(bool game_waits);
  void record_last_steps(bool game_waits);
  void record_last_steps_of_crash();
  void record_last_steps_at_close();
  void complete(wire::Misuse& misuse);
  void record_the_end(const wire::Misuse& misuse, bool readable);

  void run(Start start);
  void sleep_for(Clock::duration duration);
  Result<std::vector<wire::Endpoint>> look_up(const wire::Address& address);
  Result<wire::Socket> dial(const wire::Address& address);
  // One attempt, and the session if it comes to one. False if the two ends refused each other.
  bool call(const wire::Address& address);
  Error converse(wire::Channel& channel);
  void serve_idle_game();
  void set_problem(std::string problem);
  void warn(const std::string& problem);
  static void print_problem(std::string text);

  Source& source_;
  const ProbeOptions options_;
  const wire::Introduction game_;
  wire::Waker waker_;
  Mailbox mailbox_;
  Responder responder_;
  Recorder recorder_;
  Tracer tracer_;
  std::uint64_t served_session_ = 0;
  Work work_;  // What is left of the Work that is being done.
  const Mailbox::Serve serve_ = [this](Work work) { do_work(std::move(work)); };
  const bool has_world_;
  GameThread game_thread_;
  bool watches_for_exit_ = false;
  // These three count as the Probe does.
  std::atomic<std::uint64_t> ended_frame_{0};
  std::atomic<std::uint64_t> begun_frame_{0};
  std::atomic<std::uint64_t> scheduled_frame_{0};  // the last that a Schedule began
  std::atomic<bool> has_last_steps_{false};
  std::atomic<bool> serving_{false};
  std::atomic<bool> stop_{false};
  std::atomic<bool> leaving_{false};
  std::atomic<bool> ends_at_misuse_{false};
  std::atomic<bool> in_session_{false};
  std::atomic<std::uint64_t> pulse_{0};

  mutable std::mutex mutex_;
  std::string problem_ = "it has not reached a console yet";
  bool closed_ = false;
  bool looking_up_ = false;
  std::string last_warning_;
  Clock::time_point release_memory_at_ = wire::never;
  std::thread thread_;
};

// The right to use the Source. An edit can run game code that calls the Probe again, and a program
// without frames may call it from several threads.
class Link::Turn {
 public:
  explicit Turn(Link& link)
      : serving_(link.serving_), taken_(!serving_.exchange(true, std::memory_order_acquire)) {}
  ~Turn() {
    if (taken_) serving_.store(false, std::memory_order_release);
  }
  explicit operator bool() const { return taken_; }

 private:
  std::atomic<bool>& serving_;
  bool taken_;
};

}  // namespace vitrine::probing
