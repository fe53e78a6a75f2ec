#include "editor/model/hosts.hpp"

#include "game/wire/process.hpp"

namespace vitrine::editing {
namespace {

constexpr int tries_in_a_row = 3;
constexpr std::chrono::seconds proof_of_health{2};
constexpr std::chrono::milliseconds ping_interval{500};
constexpr std::chrono::milliseconds longest_check{5000};

LogLine log_line_of(const project::OutputLine& line) {
  constexpr std::string_view mark = ": error: ";
  if (!line.from_stderr) return {LogLevel::info, LineSource::game, line.text};
  const std::size_t at = line.text.find(mark);
  if (at == std::string::npos) return {LogLevel::warning, LineSource::game, line.text};
  return {LogLevel::error, LineSource::engine, line.text.substr(at + mark.size())};
}

}  // namespace

LogLine with_place(LogLine line) {
  std::string_view text = line.text;
  project::Message place;
  if (!line.file.empty() || !take_place(text, place)) return line;
  return {line.level, line.source, std::string(text), place.file, place.line};
}

Hosts::Hosts(const SessionOptions& options, Notices& notices, Owner owner)
    : options_(options),
      notices_(notices),
      owner_(std::move(owner)),
      files_(project::native_path(options.folder)),
      edit_{{files_, supervision_of(HostRole::edit)}},
      play_{{files_, supervision_of(HostRole::play)}} {}

project::SupervisorOptions Hosts::supervision_of(HostRole role) {
  const bool edits = role == HostRole::edit;
  // In seconds, and with no decimal point that the locale could turn into a comma.
  const std::string patience = std::to_string(options_.patience.count()) + "e-3";
  project::ProcessOptions process{
      .command = {options_.host_program, options_.folder, "--editor", "--patience", patience},
      .environment = {{"VITRINE_CONSOLE", options_.console}}};
  // Huge pages for glibc's heap. A large scene otherwise spends much of its time on page faults.
  if (edits && wire::environment_variable("GLIBC_TUNABLES").empty())
    process.environment["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1";
  const auto greet = [this, role](host_link::Link& link) {
    link.send(pack(Start{role, options_.draws}));
    if (role == HostRole::play) link.send(pack(game_));
  };
  const auto on_hand_over = [this, edits](project::HandOver outcome) {
    if (edits && outcome == project::HandOver::failed)
      library_ = edit_.supervisor.host()->library();
    if (edits && outcome != project::HandOver::failed) failures_ = 0;
  };
  return {.host = {.process = std::move(process),
                   .greet = greet,
                   .on_output = [this](auto& line) { owner_.log(with_place(log_line_of(line))); },
                   .on_message = std::bind_front(&Hosts::take, this, role),
                   .on_wake = options_.on_wake},
          .subject = edits ? "the scene's host" : "the game",
          .say = std::bind_front(&Hosts::tell, this),
          .on_hand_over = on_hand_over,
          .on_new_host = [this, role] { on_new_host(role); }};
}

HostStatus Hosts::status(HostRole role) const {
  using State = HostStatus::State;
  const Seat& held = role == HostRole::edit ? edit_ : play_;
  if (const project::HostProcess* host = held.supervisor.host())
    return {host->report().running ? State::running : State::starting, host->id()};
  return {held.problem.empty() ? State::stopped : State::failed, 0, held.problem};
}

void Hosts::send(HostRole role, Message message) {
  if (project::HostProcess* host = seat(role).supervisor.host()) host->send(std::move(message));
}

std::uint64_t Hosts::await_answer(HostRole role, Session::Reply done) {
  if (seat(role).supervisor.host() == nullptr) {
    notices_.emplace_back([reply = std::move(done)] { reply(Error{"the game is not running"}); });
    return 0;
  }
  seat(role).requests[++last_request_] = std::move(done);
  return last_request_;
}

// A host that dies is replaced only later, so that the next is not shown the edit that killed it.
Status Hosts::check(ValueCheck values) {
  const std::uint64_t asked = status(HostRole::edit).process;
  const Clock::time_point deadline = Clock::now() + std::min(options_.patience, longest_check);
  const std::string type = values.written;
  awaited_ = ++last_request_;
  verdict_.reset();
  send(HostRole::edit, pack(CheckValues{awaited_, std::move(values)}));
  while (!verdict_ && !ending_ && asked != 0 && status(HostRole::edit).process == asked &&
         Clock::now() < deadline)
    ending_ = edit_.supervisor.poll(std::chrono::milliseconds(1));
  if (verdict_) return verdict_->failed ? Status(Error{verdict_->text}) : Status{};
  return Error{
      type + ": the game's code must check this value, but " +
      (ending_ ? ending_->text : "it did not answer; try again when the scene is on show")};
}

void Hosts::tell(LogLevel level, const std::string& text) {
  owner_.log({level, LineSource::editor, text});
}

void Hosts::on_new_host(HostRole role) {
  for (auto& [number, done] : std::exchange(seat(role).requests, {}))
    notices_.emplace_back(
        [reply = std::move(done)] { reply(Error{"the game ended before it answered"}); });
  seat(role).problem.clear();
  if (role == HostRole::play) return;
  heard_at_ = Clock::now();
  running_since_ = pinged_at_ = std::nullopt;
  owner_.edit_host_is_new();
}

void Hosts::take(HostRole role, Message message) {
  if (role == HostRole::edit) {
    heard_at_ = Clock::now();
    pinged_at_.reset();
  }
  if (LogLine line; unpack(message, type_of<LogLine>(), &line)) {
    owner_.log(with_place(std::move(line)));
  } else if (Answer answer; unpack(message, type_of<Answer>(), &answer)) {
    if (answer.request == awaited_) verdict_ = answer;
    if (auto request = seat(role).requests.extract(answer.request)) {
      notices_.emplace_back([reply = std::move(request.mapped()), answer] {
        reply(answer.failed ? Result<std::string>(Error{answer.text}) : answer.text);
      });
    }
  } else {
    owner_.deliver(role, std::move(message));
  }
}

Status Hosts::set_library(const std::string& library) {
  const Result<project::SharedFile> copy = files_.copy_library(project::native_path(library));
  if (!copy) return copy.error();
  library_ = *copy;
  for (Seat* held : {&edit_, &play_}) {
    if (held->supervisor.host() == nullptr) continue;
    if (Status begun = held->supervisor.hand_over(library_); !begun) return begun;
  }
  if (edit_.supervisor.host() == nullptr) restart_edit_host();
  return {};
}

Status Hosts::play(Play game) {
  stop();
  game_ = std::move(game);
  return play_.supervisor.start(library_);
}

void Hosts::stop() {
  play_.supervisor.stop();
  game_ = {};
}

void Hosts::poll() {
  if (const auto ending = ending_ ? std::exchange(ending_, {}) : edit_.supervisor.poll()) {
    lose_edit_host(ending->text);
  } else if (edit_host_hangs()) {
    lose_edit_host("the scene's host stopped answering");
  }
  if (const std::optional<project::Ending> ending = play_.supervisor.poll()) {
    stop();
    if (!ending->well) tell(LogLevel::error, play_.problem = ending->text);
  }
}

// ---- The edit host. It holds nothing of its own, so another simply takes its place.

void Hosts::start_edit_host(project::SharedFile library) {
  ending_.reset();
  if (const Status started = edit_.supervisor.start(std::move(library)); !started)
    tell(LogLevel::error, edit_.problem = started.error().message);
}

void Hosts::restart_edit_host() {
  failures_ = 0;
  edit_.supervisor.stop();
  start_edit_host(library_);
}

void Hosts::retry_edit_host() {
  if (edit_.supervisor.host() != nullptr) return;
  failures_ = tries_in_a_row - 1;
  start_edit_host(library_);
}

// It is asked, where a game is left to say so itself: a game may stand still for as long as the
// console or a debugger likes.
bool Hosts::edit_host_hangs() {
  project::HostProcess* host = edit_.supervisor.host();
  if (host == nullptr) return false;
  const Clock::time_point now = Clock::now();
  if (host->report().running && !running_since_) running_since_ = now;
  if (!pinged_at_ && now - heard_at_ > ping_interval) {
    pinged_at_ = now;
    host->send(pack(Ping{}));
  }
  return pinged_at_ && now - *pinged_at_ > options_.patience * (running_since_ ? 1 : 3);
}

void Hosts::lose_edit_host(const std::string& what) {
  const project::SharedFile library = edit_.supervisor.host()->library();
  const bool was_healthy = running_since_ && heard_at_ - *running_since_ > proof_of_health;
  failures_ = was_healthy ? 1 : failures_ + 1;
  if (failures_ < tries_in_a_row) {
    tell(LogLevel::warning, what + "; starting another, and nothing is lost");
    start_edit_host(library);
  } else if (library) {
    tell(LogLevel::error, what + "; going on without the game's C++ until it is built again");
    start_edit_host(nullptr);
  } else {
    tell(LogLevel::error, what + "; the scene can still be edited and saved");
    edit_.supervisor.stop();
    edit_.problem = what;
  }
}

}  // namespace vitrine::editing
