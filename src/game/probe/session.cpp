#include "game/probe/session.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::probing {
namespace {

constexpr std::chrono::milliseconds idle_after{20};
constexpr std::chrono::milliseconds stalled_after{1500};
constexpr std::chrono::seconds sign_of_life_period{1};
constexpr std::chrono::milliseconds log_period{20};
constexpr int packets_per_turn = 64;
constexpr std::size_t max_unread_messages = 4096;
constexpr std::size_t max_unread_bytes = 2 * wire::max_large_payload;

}  // namespace

Session::Session(SessionSetup setup)
    : setup_(std::move(setup)),
      channel_(setup_.channel),
      mailbox_(setup_.mailbox),
      snapshots_(channel_),
      records_(channel_, setup_.recorder),
      feeds_{{{mailbox_, channel_},
              {mailbox_, channel_},
              {mailbox_, channel_},
              {mailbox_, channel_},
              {mailbox_, channel_}}},
      log_(setup_.waker) {}

Error Session::run() {
  // Besides the count that it gives, this finds out at once whether the game reaches end_frame().
  const wire::Feed statistics = wire::Feed::statistics;
  feeds_[static_cast<std::size_t>(statistics)].follow({statistics, true}, true);

  while (!setup_.stop) {
    if (Status status = receive(); !status) return channel_.refuse<wire::ToConsole>(status.error());
    send_answers();
    if (Status status = channel_.flush(); !status) return status.error();
    if (channel_.queued() - channel_.sent() > max_unread_bytes ||
        channel_.unsent_messages() > max_unread_messages) {
      return {"the console asks, but does not read"};
    }

    const Clock::time_point now = Clock::now();
    Clock::time_point deadline = send_log(now);
    for (FeedSender& feed : feeds_) deadline = std::min(deadline, feed.ask(now));
    deadline = std::min(deadline, watch_game(now));
    if (snapshots_.sending() && channel_.drained()) snapshots_.send_next();
    deadline = std::min(deadline, records_.send(now));
    deadline = std::min(deadline, show_life(now));
    wait(channel_.socket(), !channel_.drained(), setup_.waker, deadline);
  }

  take_leave();
  return {"the Probe was closed"};
}

void Session::take_leave() {
  const auto listen = [this] {
    ++setup_.pulse;
    return static_cast<bool>(receive());
  };
  send_answers();
  const bool lingers = records_.followed() && records_.finish(setup_.waker, listen);
  send_log(wire::never);
  // A console of release 1.0 would take a Goodbye for a good end.
  if (setup_.ends_at_misuse) return void(channel_.flush());
  send(wire::Goodbye{"the game closed this World"});
  // A socket that is closed while the console still talks is reset, and loses what is under way.
  const Clock::time_point deadline = Clock::now() + patience_at_the_end;
  while (channel_.flush() && lingers && listen() && Clock::now() < deadline) {
    wait(channel_.socket(), !channel_.drained(), setup_.waker, Clock::now() + idle_after);
  }
}

Status Session::receive() {
  for (int turn = 0; turn < packets_per_turn; ++turn) {
    const Result<std::optional<wire::Packet>> packet = channel_.receive();
    if (!packet) return packet.error();
    if (!*packet) break;
    if ((*packet)->kind == wire::snapshot_bytes_kind) return Error{"the console sent a snapshot"};
    Result<std::optional<wire::ToGame>> message = wire::unpack<wire::ToGame>(**packet);
    if (!message) return message.error();
    if (!*message) continue;
    payload_size_ = (*packet)->payload.size();
    Status status = std::visit([this](auto& body) { return this->handle(body); }, **message);
    if (!status) return status;
  }
  return {};
}

Status Session::handle(const wire::RequestSnapshot& request) {
  if (request.compress) channel_.socket().keep_queue_short();
  snapshots_.expect(request.request);
  mailbox_.change_work([&](Work& work) { work.snapshot = SnapshotOrder{request, Clock::now()}; });
  return {};
}

Status Session::handle(const wire::CancelSnapshot& cancel) {
  if (cancel.request == snapshots_.expected()) snapshots_.expect(0);
  mailbox_.change_work([&](Work& work) {
    if (work.snapshot && work.snapshot->request.request == cancel.request) work.snapshot.reset();
  });
  return {};
}

Status Session::handle(wire::Follow& follow) {
  const auto feed = static_cast<std::size_t>(follow.feed);
  if (follow.entities.size() > wire::max_followed_entities) {
    return Error{"a console may follow at most " + std::to_string(wire::max_followed_entities) +
                 " entities"};
  }
  if (follow.feed < wire::Feed::matches) feeds_[feed].follow(std::move(follow));
  return {};
}

Status Session::handle(wire::FollowMatches& follow) {
  if (Status status = validate(follow.where); !status) return status;
  feeds_[static_cast<std::size_t>(wire::Feed::matches)].follow(std::move(follow));
  return {};
}

Status Session::handle(const wire::EditIsPart&) {
  next_edit_is_part_ = true;
  return {};
}

Status Session::handle(wire::EditRequest& request) {
  const bool is_part = std::exchange(next_edit_is_part_, false);
  if (auto* set = std::get_if<wire::SetField>(&request.edit)) set->more_follows = is_part;
  if (setup_.game.read_only) {
    send(wire::EditResult{.message = "the game's probe is read-only"});
  } else if (!setup_.game.editable) {
    send(wire::EditResult{.message = "this game cannot be edited"});
  } else {
    return mailbox_.order(std::move(request), payload_size_);
  }
  return {};
}

Status Session::handle(const wire::Run& run) {
  if (!setup_.game.read_only && setup_.game.frames) mailbox_.command(run.command);
  return {};
}

Status Session::handle(const wire::SwitchSystem& request) {
  if (setup_.game.read_only || !setup_.game.systems) return {};
  return mailbox_.switch_system(request.name, request.on);
}

Status Session::handle(const wire::Record& record) {
  if (!setup_.game.frames) return {};
  records_.follow(record.on ? record.stream : 0);
  mailbox_.change_work([&](Work& work) { work.record = record; });
  return {};
}

Status Session::handle(wire::SetBreakpoints& request) {
  if (request.breakpoints.size() > wire::max_breakpoints) {
    return Error{"a console may set at most " + std::to_string(wire::max_breakpoints) +
                 " breakpoints"};
  }
  for (const wire::Breakpoint& breakpoint : request.breakpoints) {
    if (Status status = validate(breakpoint); !status) return status;
  }
  if (setup_.game.read_only || !setup_.game.frames) return {};
  mailbox_.change_work([&](Work& work) {
    work.breakpoints = std::move(request.breakpoints);
    work.version = channel_.version();
  });
  return {};
}

Status Session::handle(const wire::Rewind& rewind) {
  if (setup_.game.read_only) {
    send(wire::Rewound{"the game's probe is read-only"});
  } else if (!setup_.game.restorable || !setup_.game.frames) {
    send(wire::Rewound{"this game cannot be rewound"});
  } else {
    mailbox_.order(rewind);
  }
  return {};
}

Status Session::handle(const wire::AskLastFrame& question) {
  records_.answer(question);
  return {};
}

Status Session::handle(const wire::HoldAtMisuse& request) {
  mailbox_.hold_at_misuse(request.hold);
  return {};
}

void Session::send_answers() {
  for (Answer& answer : mailbox_.collect_answers()) {
    if (auto* snapshot = std::get_if<GatheredSnapshot>(&answer)) {
      snapshots_.begin(std::move(*snapshot));
    } else if (auto* feed = std::get_if<GatheredFeed>(&answer)) {
      FeedSender& sender = feeds_[static_cast<std::size_t>(feed->follow->feed)];
      sender.send(std::move(*feed));
    } else {
      send(*std::get_if<wire::ToConsole>(&answer));
    }
  }
}

Clock::time_point Session::send_log(Clock::time_point now) {
  if (channel_.sent() < log_queued_until_) return wire::never;
  if (now < log_due_) return log_due_;
  std::vector<wire::LogLine> lines = log_.read();
  if (lines.empty()) return wire::never;
  send(wire::Log{std::move(lines)});
  log_queued_until_ = channel_.queued();
  return log_due_ = Clock::now() + log_period;
}

// The kernel keeps the link of a stopped process up, so only silence gives it away.
Clock::time_point Session::show_life(Clock::time_point now) {
  if (channel_.drained() && channel_.queued() == queued_at_last_sign_ && now >= sign_due_) {
    send(wire::Stall{stalled_});
  }
  if (std::exchange(queued_at_last_sign_, channel_.queued()) != channel_.queued()) {
    sign_due_ = now + sign_of_life_period;
  }
  return channel_.drained() ? sign_due_ : wire::never;
}

Clock::time_point Session::watch_game(Clock::time_point now) {
  const std::optional<Clock::time_point> since = mailbox_.waiting_since();
  const bool stalled = since && now >= *since + stalled_after;
  if (std::exchange(stalled_, stalled) != stalled) send(wire::Stall{stalled});
  if (!since) return wire::never;
  if (setup_.game.frames) return stalled ? wire::never : *since + stalled_after;
  if (now < *since + idle_after) return *since + idle_after;
  setup_.serve_idle_game();
  return now + idle_after;
}

}  // namespace vitrine::probing
