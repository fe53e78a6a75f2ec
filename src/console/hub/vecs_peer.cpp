#include "console/hub/vecs_peer.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "game/wire/process.hpp"

namespace vitrine::hub {
namespace {

using VecsCommand = formats::VecsMessage::Command;

constexpr std::size_t max_vecs_command_size = 1022;
constexpr std::size_t max_vecs_handshake_size = 1024;
constexpr std::chrono::milliseconds vecs_sample_period{200};
// The game does not answer a watch list, so it is given this long to read it.
constexpr std::chrono::milliseconds pause_after_watch_list{150};
// An update can look just like the answer to starting or stopping the live view.
constexpr std::chrono::milliseconds pause_after_live_switch{50};
constexpr std::chrono::seconds vecs_answer_time{2};

std::string watch_list_command(const std::vector<Entity>& entities) {
  std::string handles;
  for (const Entity entity : entities) {
    handles.append(handles.empty() ? "" : ",").append(std::to_string(entity.bits()));
  }
  return R"({"cmd":"liveview","watchlist":[)" + handles + "]}";
}

Status check_vecs_watch_list(const std::vector<Entity>& entities) {
  const std::size_t size = watch_list_command(entities).size();
  if (size > max_vecs_command_size) {
    return Error{"the watch list is too long for a VECS game, which reads at most " +
                 std::to_string(max_vecs_command_size) + " bytes: these " +
                 std::to_string(entities.size()) + " entities take " + std::to_string(size)};
  }
  std::map<std::uint32_t, Entity> by_index;
  for (const Entity entity : entities) {
    const auto [other, is_new] = by_index.emplace(entity.index(), entity);
    if (is_new) continue;
    return Error{"a VECS game reports watched entities by index alone, so " +
                 to_string(other->second) + " and " + to_string(entity) +
                 " cannot both be watched"};
  }
  return {};
}

// Commands are far smaller than a socket's buffer, which is full only if the game has stopped
// reading.
Status send_vecs_command(wire::Socket& socket, const std::string& command) {
  const Result<std::size_t> sent = socket.send(std::as_bytes(std::span(command)));
  if (!sent) return sent.error();
  if (*sent != command.size()) return Error{"it has stopped reading commands"};
  return {};
}

Result<std::size_t> receive_from_vecs(wire::Socket& socket, formats::VecsSplitter& splitter) {
  const std::span<std::byte> space = splitter.space();
  if (space.empty()) return Error{"there is not enough memory for its message"};
  Result<std::size_t> count =
      socket.receive(space.first(std::min<std::size_t>(space.size(), 1 << 20)));
  if (count) splitter.commit(*count);
  return count;
}

GameInfo vecs_game_info(const wire::Socket& socket, std::uint64_t pid) {
  const auto lacks = [](const std::string& ability) {
    return "The VECS protocol cannot " + ability +
           ". Build the game with Vitrine's VECS.h to get that.";
  };
  const wire::Endpoint remote = socket.remote();
  return {.name = "VECS game",
          .kind = "VECS",
          .host = remote.loopback() ? wire::host_name() : remote.address().host,
          .pid = pid,
          .address = to_string(remote.address()),
          .missing = {{Capability::live_rows, lacks("refresh the table's rows")},
                      {Capability::live_matches, lacks("match a query in the game")},
                      {Capability::editing, lacks("edit a game")},
                      {Capability::pausing, "The VECS protocol cannot pause a game."},
                      {Capability::systems, "The VECS protocol knows nothing of systems."},
                      {Capability::system_control, "The VECS protocol knows nothing of systems."},
                      {Capability::recording, "The VECS protocol knows nothing of frames."},
                      {Capability::breakpoints, "The VECS protocol cannot pause a game."},
                      {Capability::rewind, "The VECS protocol knows nothing of frames."},
                      {Capability::log, "The VECS protocol carries no log."}}};
}

}  // namespace

Status send_vecs_handshake(wire::Socket& socket) {
  return send_vecs_command(socket, R"({"cmd":"handshake","pid":)" +
                                       std::to_string(wire::process_id()) +
                                       R"(,"compiled":"Vitrine"})");
}

Result<std::unique_ptr<Peer>> greet_vecs_game(Caller& caller, Clock::time_point deadline) {
  formats::VecsSplitter splitter(max_vecs_handshake_size);
  while (!caller.stop && Clock::now() < deadline) {
    if (const auto count = receive_from_vecs(caller.socket, splitter); !count) return count.error();
    const Result<std::optional<std::string_view>> text = splitter.next();
    if (!text) return text.error();
    if (!*text) {
      wait(caller.socket, false, caller.waker, deadline);
      continue;
    }
    const Result<formats::VecsMessage> answer = formats::read_vecs_message(**text);
    if (!answer || answer->command != VecsCommand::handshake) {
      return Error{"it answered with JSON that is not the handshake of a VECS game"};
    }
    splitter.set_limit(formats::max_vecs_message_size);
    return std::unique_ptr<Peer>(std::make_unique<VecsPeer>(
        std::move(caller.socket), std::move(splitter), answer->pid.value_or(0)));
  }
  return Error{"it did not finish the handshake of a VECS game"};
}

VecsPeer::VecsPeer(wire::Socket socket, formats::VecsSplitter splitter, std::uint64_t pid)
    : Peer(vecs_game_info(socket, pid)),
      socket_(std::move(socket)),
      splitter_(std::move(splitter)) {}

void VecsPeer::request_snapshot(std::uint64_t request) {
  const std::lock_guard lock(mutex_);
  wishes_.snapshot = request;
  waker_.wake();
}

// The game cannot be told. A snapshot that it has begun still arrives, and is then ignored.
void VecsPeer::cancel_snapshot(std::uint64_t request) {
  const std::lock_guard lock(mutex_);
  if (wishes_.snapshot == request) wishes_.snapshot.reset();
}

Status VecsPeer::follow(Feed feed, bool on, const std::vector<Entity>& entities) {
  const std::lock_guard lock(mutex_);
  if (feed == Feed::statistics) wishes_.statistics = on;
  if (feed == Feed::watches) {
    if (Status status = check_vecs_watch_list(entities); !status) return status;
    wishes_.watched = on ? entities : std::vector<Entity>();
    wishes_.watches_changed = true;
  }
  waker_.wake();
  return {};
}

std::string VecsPeer::run(PeerReports& reports) {
  reports_ = &reports;
  while (!closed_) {
    const Result<bool> more = receive();
    if (!more) return more.error().message;
    const Clock::time_point now = Clock::now();
    if (Status status = send_next_command(now); !status) return status.error().message;
    report_statistics(now);
    if (!*more) wait(socket_, false, waker_, next_duty(now));
  }
  return "the console closed the connection";
}

Clock::time_point VecsPeer::next_duty(Clock::time_point now) const {
  return std::min({quiet_until_ > now ? quiet_until_ : wire::never,
                   answer_due_.value_or(wire::never), next_sample_.value_or(wire::never)});
}

Status VecsPeer::send(const std::string& command, Clock::duration quiet_time) {
  quiet_until_ = Clock::now() + quiet_time;
  return send_vecs_command(socket_, command);
}

Status VecsPeer::send_next_command(Clock::time_point now) {
  if (answer_due_ && now >= *answer_due_) {
    answer_due_.reset();
    told_active_.reset();
    unresponsive_ = true;
    update_notice();
  }
  if (snapshot_ || answer_due_ || now < quiet_until_) return {};

  std::unique_lock lock(mutex_);
  const Wishes wishes = wishes_;
  const bool active = wishes.statistics || !wishes.watched.empty();
  wishes_.watches_changed = false;
  if (told_watched_ == wishes.watched && told_active_ == active) wishes_.snapshot.reset();
  lock.unlock();

  if (wishes.watches_changed) {
    watches_.set_entities(wishes.watched);
    report_watches();
  }
  if (told_watched_ != wishes.watched) {
    told_watched_ = wishes.watched;
    told_active_.reset();  // The answer to that shows that the list has been read.
    return send(watch_list_command(wishes.watched), pause_after_watch_list);
  }
  if (told_active_ != active) {
    told_active_ = active;
    answer_due_ = now + vecs_answer_time;
    return send(std::string(R"({"cmd":"liveview","active":)") + (active ? "true}" : "false}"),
                pause_after_live_switch);
  }
  if (!wishes.snapshot) return {};
  snapshot_ = {*wishes.snapshot};
  return send(R"({"cmd":"snapshot"})", {});
}

Result<bool> VecsPeer::receive() {
  const Result<std::size_t> count = receive_from_vecs(socket_, splitter_);
  if (!count) return count.error();
  for (;;) {
    const Result<std::optional<std::string_view>> text = splitter_.next();
    if (!text) return text.error();
    if (!*text) break;
    if (Status status = handle(**text); !status) return status.error();
  }
  if (snapshot_ && *count != 0 && splitter_.partial_size() != 0) {
    if (!snapshot_->first_byte) snapshot_->first_byte = Clock::now();
    reports_->on_progress(snapshot_->request, splitter_.partial_size(), 0);
  }
  return *count != 0;
}

Status VecsPeer::handle(std::string_view text) {
  const Result<formats::VecsMessage> message = formats::read_vecs_message(text);
  if (!message) return Error{"it sent a broken message: " + message.error().message};
  if (message->command == VecsCommand::liveview) handle_update(*message);
  if (message->command == VecsCommand::snapshot && snapshot_) handle_snapshot(text);
  if (message->command == VecsCommand::empty && snapshot_) {
    reports_->on_snapshot(
        std::exchange(snapshot_, {})->request,
        Error{"the VECS game has attached no registry to its console connection"});
  }
  return {};
}

void VecsPeer::handle_snapshot(std::string_view text) {
  const SnapshotUnderWay under_way = *std::exchange(snapshot_, {});
  const Clock::time_point arrived = Clock::now();
  Result<formats::VecsSnapshot> read = formats::read_vecs_snapshot(text);
  if (!read) {
    return reports_->on_snapshot(
        under_way.request, Error{"the VECS game sent a broken snapshot: " + read.error().message});
  }
  using Milliseconds = std::chrono::duration<double, std::milli>;
  const SnapshotTimings timings{
      .pause_ms = read->gather_ms,
      .send_ms = Milliseconds(arrived - under_way.first_byte.value_or(arrived)).count(),
      .decode_ms = Milliseconds(Clock::now() - arrived).count(),
      .bytes = text.size(),
      .wire_bytes = text.size()};
  reports_->on_snapshot(under_way.request, Capture{read->snapshot, timings});
  watches_.learn_names(std::move(*read));
  report_watches();
}

void VecsPeer::handle_update(const formats::VecsMessage& update) {
  if (update.entities) figures_.entities = update.entities;
  if (update.mean_components) figures_.mean_components = update.mean_components;
  if (update.bytes) figures_.bytes = update.bytes;
  if (answer_due_ && update.entities && !update.mean_components && !update.bytes &&
      update.watched.empty()) {
    answer_due_.reset();
    // While it was away, the watch list may have met another command in one read.
    if (std::exchange(unresponsive_, false)) told_watched_.reset();
    update_notice();
  }
  if (watches_.apply(update)) report_watches();
}

void VecsPeer::report_watches() {
  VecsWatches::Report report = watches_.report();
  unnamed_ = std::move(report.unnamed);
  update_notice();
  if (!report.answered.empty())
    reports_->on_rows(Feed::watches, std::move(report.answered), std::move(report.rows));
}

// The game reports only changes, but a chart needs a steady line. The handle is not counted.
void VecsPeer::report_statistics(Clock::time_point now) {
  std::unique_lock lock(mutex_);
  const bool wanted = wishes_.statistics;
  lock.unlock();
  if (!wanted || !figures_.entities || (*figures_.entities != 0 && !figures_.bytes))
    return next_sample_.reset();
  if (next_sample_ > now) return;
  next_sample_ = now + vecs_sample_period;

  const std::uint64_t entities = *figures_.entities;
  const double components =
      (figures_.mean_components.value_or(1) - 1) * static_cast<double>(entities);
  const std::uint64_t bytes = figures_.bytes.value_or(0);
  const bool countable = components > 0 && components < 0x1p62;
  (void)reports_->on_report(wire::Statistics{
      .entities = entities,
      .components = countable ? static_cast<std::uint64_t>(std::llround(components)) : 0,
      .bytes = bytes - std::min(bytes, entities * sizeof(Entity))});
}

void VecsPeer::update_notice() {
  if (unresponsive_) {
    return reports_->on_notice("The game does not answer. It may be stopped in a debugger.",
                               Clock::now());
  }
  if (unnamed_.empty()) return reports_->on_notice({}, {});
  reports_->on_notice("VECS does not say which components " + to_string(unnamed_.front()) +
                          " has now. Take a snapshot to name its values.",
                      {});
}

}  // namespace vitrine::hub
