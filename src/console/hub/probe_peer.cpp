#include "console/hub/probe_peer.hpp"

#include "game/snapshot/encoder.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::hub {
namespace {

// A probe sends something at least once a second.
constexpr std::chrono::seconds silent_after{3};
constexpr std::size_t max_remembered_lists = 64;
constexpr int reads_per_turn = 16;

constexpr const char* no_frame_notice =
    "the game is not reaching end_frame(): it is busy, or paused in another World, or never calls "
    "World::end_frame() or Schedule::run()";
constexpr const char* busy_notice = "the game is too busy to answer";
constexpr const char* silent_notice = "the game does not answer; it may be stopped in a debugger";

GameInfo describe_probe(const wire::Introduction& game, const wire::Endpoint& from,
                        std::uint32_t version) {
  GameInfo info{game.name, game.world, game.kind, game.host, game.pid, to_string(from.address())};
  info.protocol = version;
  // The first reason stands.
  const auto lack = [&](bool lacking, std::initializer_list<Capability> lost, const char* reason) {
    if (!lacking) return;
    for (const Capability capability : lost) info.missing.emplace(capability, reason);
  };
  using enum Capability;
  lack(game.read_only, {editing, pausing, system_control, breakpoints, rewind},
       "the game's probe is read-only");
  lack(!game.editable, {editing}, "the game's Source does not implement editing");
  lack(!game.frames, {pausing, system_control, Capability::recording, breakpoints, rewind},
       "the game does not mark its frames");
  lack(!game.restorable, {rewind}, "the game's ECS cannot restore a snapshot");
  lack(!game.systems, {systems, system_control}, "the game does not report its systems");
  lack(version == 1, {live_matches}, "the game was built with Vitrine 1.0");
  return info;
}

}  // namespace

ProbePeer::ProbePeer(wire::Channel channel, const wire::Introduction& game, bool slow_link)
    : Peer(describe_probe(game, channel.socket().remote(), channel.version())),
      channel_(std::move(channel)),
      slow_link_(slow_link),
      has_frames_(game.frames),
      snapshots_(channel_) {}

void ProbePeer::post(wire::ToGame message) {
  const std::lock_guard lock(mutex_);
  posted_.push_back(std::move(message));
  waker_.wake();
}

void ProbePeer::request_snapshot(std::uint64_t request) {
  post(wire::RequestSnapshot{request, slow_link_ && detail::compression_available(), slow_link_,
                             slow_link_});
}

Status ProbePeer::follow(Feed feed, bool on, const std::vector<Entity>& entities) {
  post(wire::Follow{feed, on, slow_link_ && detail::compression_available(), 0, entities});
  return {};
}

std::string ProbePeer::run(PeerReports& reports) {
  reports_ = &reports;
  quiet_since_ = Clock::now();
  while (!closed_) {
    send_posted();
    // If the game has hung up, its last words say more than the failed write.
    const Status flushed = channel_.flush();
    const std::uint64_t received = channel_.received();
    // Before reading, so that time in which the console itself stood still is not the game's
    // silence.
    const Clock::time_point looked_at = Clock::now();
    const Result<bool> more = receive();
    if (!more) return channel_.refuse<wire::ToGame>(more.error()).message;
    if (!flushed && !*more) return flushed.error().message;

    const Clock::time_point now = Clock::now();
    if (channel_.received() != received) quiet_since_ = now;
    const Clock::time_point deadline = std::min(update_notice(looked_at), snapshots_.tidy(now));
    if (!*more) wait(channel_.socket(), !channel_.drained(), waker_, deadline);
  }
  return "the console closed the connection";
}

void ProbePeer::note_follow(wire::Follow& follow) {
  follow.serial = ++last_serial_;
  const auto index = static_cast<std::size_t>(follow.feed);
  if (index >= row_feeds_.size()) return;
  auto& lists = row_feeds_[index].lists;
  if (!follow.on) return lists.clear();
  lists[follow.serial] = follow.entities;
  if (lists.size() > max_remembered_lists) lists.erase(lists.begin());
}

void ProbePeer::send_posted() {
  std::unique_lock lock(mutex_);
  std::vector<wire::ToGame> messages = std::exchange(posted_, {});
  lock.unlock();
  for (wire::ToGame& message : messages) {
    if (auto* request = std::get_if<wire::RequestSnapshot>(&message)) snapshots_.expect(*request);
    if (auto* cancel = std::get_if<wire::CancelSnapshot>(&message))
      snapshots_.drop(cancel->request);
    if (auto* follow = std::get_if<wire::Follow>(&message)) note_follow(*follow);
    const bool is_edit = std::holds_alternative<wire::EditRequest>(message);
    wire::Packet packet = pack(message);
    if (packet.within_limits()) {
      channel_.send(std::move(packet));
      edit_in_flight_ |= is_edit;
    } else if (is_edit) {
      (void)reports_->on_report(
          wire::EditResult{.message = "the edit is too large to send; make it in parts"});
    }
  }
}

Result<bool> ProbePeer::receive() {
  for (int turn = 0; turn < reads_per_turn; ++turn) {
    const Result<std::optional<wire::Packet>> packet = channel_.receive();
    if (!packet) return packet.error();
    if (!*packet) return false;
    if ((*packet)->kind == wire::snapshot_bytes_kind) {
      Result<bool> more = snapshots_.receive(*reports_);
      if (!more || !*more) return more;
      continue;
    }
    Result<std::optional<wire::ToConsole>> message = wire::unpack<wire::ToConsole>(**packet);
    if (!message) return message.error();
    if (!*message) continue;
    const Status status =
        std::visit([this](auto& body) { return this->handle(std::move(body)); }, **message);
    if (!status) return status.error();
  }
  return true;
}

Clock::time_point ProbePeer::update_notice(Clock::time_point now) {
  const Clock::time_point silent_at = quiet_since_ + silent_after;
  if (now >= silent_at) {
    if (std::exchange(notice_, silent_notice) != silent_notice) {
      reports_->on_notice(silent_notice, quiet_since_);
    }
    return wire::never;
  }
  const char* notice = !stalled_ ? nullptr : has_frames_ ? no_frame_notice : busy_notice;
  if (std::exchange(notice_, notice) != notice) reports_->on_notice(notice ? notice : "", {});
  return silent_at;
}

Result<Snapshot> ProbePeer::decode_rows(std::span<const std::byte> bytes,
                                        std::optional<Snapshot> base) {
  Result<Snapshot> rows = detail::decode_whole(
      bytes, {.pool = row_pool_, .base = std::move(base), .max_bytes = wire::max_large_payload});
  row_pool_.trim(std::chrono::seconds(1));
  if (!rows) return Error{"it sent bad rows: " + rows.error().message};
  return rows;
}

Status ProbePeer::handle(const wire::SnapshotPreview& preview) {
  Result<Snapshot> rows = decode_rows(preview.snapshot, std::nullopt);
  if (!rows) return rows.error();
  reports_->on_preview(preview.request, std::move(*rows), preview.entities);
  return {};
}

Status ProbePeer::handle(const wire::SnapshotBegin& begin) {
  snapshots_.begin(begin, *reports_);
  return {};
}

Status ProbePeer::handle(const wire::Rows& rows) {
  const auto index = static_cast<std::size_t>(rows.feed);
  if (index >= row_feeds_.size()) return {};
  auto& [lists, last] = row_feeds_[index];
  // Decoded even if nobody wants it any more, since the next one may be a delta against it.
  Result<Snapshot> decoded = decode_rows(rows.snapshot, last);
  if (!decoded) return decoded.error();
  last = *decoded;
  const auto list = lists.find(rows.serial);
  if (list == lists.end()) return {};
  lists.erase(lists.begin(), list);
  reports_->on_rows(rows.feed, list->second, std::move(*decoded));
  return {};
}

Status ProbePeer::handle(wire::EditResult result) {
  return std::exchange(edit_in_flight_, false) ? reports_->on_report(std::move(result)) : Status();
}

Status ProbePeer::handle(wire::Misuse misuse) {
  misuse_echoes_ = true;
  return reports_->on_report(std::move(misuse));
}

Status ProbePeer::handle(const wire::Stall& stall) {
  stalled_ = stall.stalled;
  return {};
}

Status ProbePeer::handle(const wire::Failure& failure) {
  if (failure.request == 0) {
    if (!std::exchange(misuse_echoes_, false)) reports_->on_problem(failure.reason);
  } else {
    snapshots_.drop(failure.request);
    reports_->on_snapshot(failure.request, Error{failure.reason});
  }
  return {};
}

}  // namespace vitrine::hub
