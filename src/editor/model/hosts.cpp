#include "editor/model/hosts.hpp"

namespace vitrine::editing {
namespace {

using HostClock = HostProcess::Clock;

constexpr int tries_in_a_row = 3;
constexpr std::chrono::seconds proof_of_health{2};
constexpr std::chrono::milliseconds ping_interval{500};
constexpr int lines_a_poll = 1000;

template <class T>
bool unpack_into(const Message& message, T& read) {
  return unpack(message, type_of<T>(), &read);
}

}  // namespace

Hosts::Hosts(const SessionOptions& options, Notices& notices, Owner owner)
    : options_(options), notices_(notices), owner_(std::move(owner)) {}

HostStatus Hosts::status(HostRole role) const {
  using State = HostStatus::State;
  const Seat& held = seats_[static_cast<std::size_t>(role)];
  if (held.host)
    return {held.host->running ? State::running : State::starting, held.host->process.id()};
  return {held.problem.empty() ? State::stopped : State::failed, 0, held.problem};
}

void Hosts::send(HostRole role, Message message) {
  if (HostProcess* host = seat(role).host.get()) host->link->send(std::move(message));
}

void Hosts::ask(HostRole role, const std::function<Message(std::uint64_t)>& make,
                Session::Reply done) {
  if (HostProcess* host = seat(role).host.get()) {
    host->requests[++last_request_] = std::move(done);
    host->link->send(make(last_request_));
  } else {
    notices_.emplace_back([reply = std::move(done)] { reply(Error{"the game is not running"}); });
  }
}

void Hosts::tell(HostRole role, LogLevel level, const std::string& text) {
  owner_.log(role, {level, LineSource::editor, text});
}

Result<SharedFile> Hosts::new_file(const std::string& ending) {
  project::RunFolder& files =
      files_ ? *files_ : files_.emplace(project::native_path(options_.folder));
  return files.new_file(ending);
}

void Hosts::seat_host(HostRole role, std::unique_ptr<HostProcess> host) {
  Seat& held = seat(role);
  if (held.host) {
    for (auto& [number, done] : held.host->requests)
      notices_.emplace_back(
          [reply = std::move(done)] { reply(Error{"the game ended before it answered"}); });
  }
  held.host = std::move(host);
  held.problem.clear();
  if (role == HostRole::edit) owner_.edit_host_is_new();
}

void Hosts::start_edit_host(const SharedFile& library) {
  auto host = HostProcess::start(options_, HostRole::edit, library);
  seat_host(HostRole::edit, host ? std::move(*host) : nullptr);
  if (host) return;
  seat(HostRole::edit).problem = host.error().message;
  tell(HostRole::edit, LogLevel::error, host.error().message);
}

void Hosts::restart_edit_host() {
  failures_ = 0;
  seat(HostRole::edit).successor.reset();
  start_edit_host(library_);
}

void Hosts::retry_edit_host() {
  if (seat(HostRole::edit).host) return;
  failures_ = tries_in_a_row - 1;
  start_edit_host(library_);
}

Status Hosts::set_library(const std::string& library) {
  SharedFile copy;
  if (!library.empty()) {
    // A host loads a copy, so that the linker may replace the library.
    const project::fs::path original = project::native_path(library);
    const Result<SharedFile> file = new_file(project::utf8_path(original.extension()));
    if (!file) return file.error();
    if (Status copied = project::copy_one_file(original, (*file)->path()); !copied) return copied;
    copy = *file;
  }
  library_ = copy;
  for (const HostRole role : {HostRole::edit, HostRole::play}) {
    if (!seat(role).host) continue;
    drop_successor(role, {});
    auto successor = HostProcess::start(options_, role, library_);
    if (!successor) return successor.error();
    seat(role).successor = std::move(*successor);
  }
  if (!seat(HostRole::edit).host) restart_edit_host();
  return {};
}

Status Hosts::play(Play game) {
  stop();
  auto host = HostProcess::start(options_, HostRole::play, library_);
  if (!host) return host.error();
  game_ = std::move(game);
  (*host)->send(game_);
  seat_host(HostRole::play, std::move(*host));
  return {};
}

void Hosts::stop() {
  seat(HostRole::play).successor.reset();
  seat_host(HostRole::play, nullptr);
  saved_world_.reset();
  game_ = {};
}

void Hosts::drop_successor(HostRole role, const std::string& why) {
  Seat& held = seat(role);
  held.successor.reset();
  if (role == HostRole::play && std::exchange(saved_world_, nullptr)) held.host->send(CarryOn{});
  if (!why.empty()) tell(role, LogLevel::error, why + "; the last good code runs on");
}

void Hosts::on_ready(HostProcess& host) {
  if (host.role == HostRole::edit) {
    host.running = true;
    host.running_since = HostClock::now();
  } else if (&host == seat(HostRole::play).successor.get()) {
    const Result<SharedFile> file = new_file(".vsnap");
    if (!file) return tell(host.role, LogLevel::error, file.error().message);
    saved_world_ = *file;
    seat(HostRole::play).host->send(SaveWorld{project::utf8_path(saved_world_->path())});
  }
}

void Hosts::on_saved(const Saved& saved) {
  HostProcess* successor = seat(HostRole::play).successor.get();
  // It may answer for a hand-over that was given up.
  if (successor == nullptr || !saved_world_ ||
      saved.file != project::utf8_path(saved_world_->path()))
    return;
  if (!saved.problem.empty())
    return drop_successor(HostRole::play,
                          "the game's state cannot be handed over: " + saved.problem);
  Play resumed = game_;
  resumed.save = saved.file;
  successor->send(resumed);
}

void Hosts::take(HostProcess& host, Message message) {
  host.heard_at = HostClock::now();
  host.pinged_at.reset();
  if (Ready ready; unpack_into(message, ready)) {
    on_ready(host);
  } else if (Running running; unpack_into(message, running)) {
    host.running = true;
  } else if (Saved saved; unpack_into(message, saved)) {
    on_saved(saved);
  } else if (LogLine line; unpack_into(message, line)) {
    owner_.log(host.role, std::move(line));
  } else if (Answer answer; unpack_into(message, answer)) {
    if (auto request = host.requests.extract(answer.request)) {
      notices_.emplace_back([reply = std::move(request.mapped()), answer] {
        reply(answer.failed ? Result<std::string>(Error{answer.text}) : answer.text);
      });
    }
  } else if (&host == seat(host.role).host.get()) {
    owner_.deliver(host.role, std::move(message));
  }
}

std::string Hosts::listen_to(HostProcess& host) {
  const bool succeeds = &host == seat(host.role).successor.get();
  // What follows a successor's taking over is for when it has its seat.
  while (!(succeeds && host.running)) {
    std::optional<Message> message = host.link->receive();
    if (!message) break;
    take(host, std::move(*message));
  }
  for (int count = 0; count < lines_a_poll; ++count) {
    const std::optional<project::OutputLine> line = host.process.next_line();
    if (!line) break;
    constexpr std::string_view mark = ": error: ";
    const std::size_t at = line->from_stderr ? line->text.find(mark) : std::string::npos;
    if (at != std::string::npos) host.last_error = line->text.substr(at + mark.size());
    owner_.log(host.role,
               at != std::string::npos
                   ? line_from(host.last_error, LogLevel::error, LineSource::engine)
                   : line_from(line->text, line->from_stderr ? LogLevel::warning : LogLevel::info,
                               LineSource::game));
  }
  if (const std::optional<project::ProcessEnd> end = host.process.end()) return host.epitaph(*end);
  // A game may stand still for as long as the console or a debugger likes.
  if (host.role == HostRole::play) return {};
  const HostClock::time_point now = HostClock::now();
  if (!host.pinged_at && now - host.heard_at > ping_interval) {
    host.pinged_at = now;
    host.send(Ping{});
  }
  const bool hangs =
      host.pinged_at && now - *host.pinged_at > options_.patience * (host.running ? 1 : 3);
  return hangs ? "stopped answering" : "";
}

void Hosts::lose_edit_host(const std::string& why) {
  Seat& held = seat(HostRole::edit);
  const SharedFile library = held.host->library;
  const bool was_healthy =
      held.host->running && held.host->heard_at - held.host->running_since > proof_of_health;
  failures_ = was_healthy ? 1 : failures_ + 1;
  const std::string what = "the scene's host " + why;
  if (failures_ < tries_in_a_row) {
    tell(HostRole::edit, LogLevel::warning, what + "; starting another, and nothing is lost");
    start_edit_host(library);
  } else if (library) {
    tell(HostRole::edit, LogLevel::error,
         what + "; going on without the game's C++ until it is built again");
    start_edit_host(nullptr);
  } else {
    tell(HostRole::edit, LogLevel::error, what + "; the scene can still be edited and saved");
    seat_host(HostRole::edit, nullptr);
    held.problem = what;
  }
}

void Hosts::poll() {
  for (const HostRole role : {HostRole::edit, HostRole::play}) {
    Seat& held = seat(role);
    if (held.successor) {
      if (const std::string why = listen_to(*held.successor); !why.empty()) {
        if (role == HostRole::edit && held.host) library_ = held.host->library;
        drop_successor(role, "the new code " + why);
      } else if (held.successor->running) {
        if (role == HostRole::play) saved_world_.reset();
        if (role == HostRole::edit) failures_ = 0;
        seat_host(role, std::move(held.successor));
      }
    }
    const std::string why = held.host ? listen_to(*held.host) : "";
    if (why.empty()) continue;
    if (role == HostRole::edit) {
      lose_edit_host(why);
      continue;
    }
    const bool quit = held.host->process.end().value_or(project::ProcessEnd{}).succeeded();
    stop();
    if (!quit) tell(role, LogLevel::error, held.problem = "the game " + why);
  }
}

}  // namespace vitrine::editing
