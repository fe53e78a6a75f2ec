#pragma once

#include "game/probe/feed_sender.hpp"
#include "game/probe/log_book.hpp"
#include "game/probe/mailbox.hpp"
#include "game/probe/record_sender.hpp"
#include "game/probe/snapshot_sender.hpp"
#include "game/wire/channel.hpp"

#include <array>
#include <atomic>
#include <functional>

namespace vitrine::probing {

struct SessionSetup {
  wire::Channel& channel;  // past its handshake
  wire::Waker& waker;
  Mailbox& mailbox;
  const Recorder& recorder;
  const wire::Introduction& game;
  const std::atomic<bool>& stop;
  const std::atomic<bool>& ends_at_misuse;
  std::atomic<std::uint64_t>& pulse;  // It grows for as long as the session is taking its leave.
  std::function<void()> serve_idle_game;
};

// One conversation with a console, on the probe's thread.
class Session {
 public:
  explicit Session(SessionSetup setup);

  // Returns why it ended.
  Error run();

 private:
  void take_leave();
  Status receive();
  Status handle(const wire::RequestSnapshot& request);
  Status handle(const wire::CancelSnapshot& cancel);
  Status handle(wire::Follow& follow);
  Status handle(wire::FollowMatches& follow);
  Status handle(wire::EditRequest& request);
  Status handle(const wire::EditIsPart&);
  Status handle(const wire::Run& run);
  Status handle(const wire::SwitchSystem& request);
  Status handle(const wire::Record& record);
  Status handle(wire::SetBreakpoints& request);
  Status handle(const wire::Rewind& rewind);
  Status handle(const wire::AskLastFrame& question);
  Status handle(const wire::HoldAtMisuse& request);
  Status handle(const wire::Goodbye& goodbye) { return Error{goodbye.reason}; }
  Status handle(const wire::Challenge&) { return Error{"the console began a second handshake"}; }
  Status handle(const wire::Welcome&) { return handle(wire::Challenge{}); }

  void send(const wire::ToConsole& message) { channel_.send(pack(message)); }
  void send_answers();
  // Each returns when to call it again at the latest.
  Clock::time_point send_log(Clock::time_point now);
  Clock::time_point watch_game(Clock::time_point now);
  Clock::time_point show_life(Clock::time_point now);

  SessionSetup setup_;
  wire::Channel& channel_;
  Mailbox& mailbox_;
  SnapshotSender snapshots_;
  RecordSender records_;
  std::array<FeedSender, wire::feed_count> feeds_;
  LogReader log_;
  Clock::time_point log_due_;
  std::uint64_t log_queued_until_ = 0;
  std::size_t payload_size_ = 0;  // of the message that is being handled
  bool next_edit_is_part_ = false;
  bool stalled_ = false;
  Clock::time_point sign_due_;
  std::uint64_t queued_at_last_sign_ = 0;
};

}  // namespace vitrine::probing
