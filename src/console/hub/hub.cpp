#include "console/hub/hub.hpp"

#include "console/hub/descriptor_limit.hpp"
#include "console/hub/greeting.hpp"
#include "console/hub/listener.hpp"
#include "game/wire/channel.hpp"
#include "game/wire/process.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

namespace vitrine::hub {
namespace {

constexpr std::size_t max_callers = 1024;
constexpr std::size_t descriptors_per_caller = 5;  // its socket, and for a moment two Wakers
constexpr std::size_t other_descriptors = 1024;
constexpr std::size_t max_handshakes = 512;
constexpr std::size_t max_silent_callers = 64;
constexpr std::size_t max_gone_games = 32;
constexpr std::size_t max_gone_runs = 2;  // of one game and World
constexpr std::size_t max_recent_problems = 100;
constexpr std::chrono::seconds problem_repeats_after{60};

using GoneGames = std::vector<std::shared_ptr<Connection>>;

// The one to forget, if there are more than `limit`: the first to go of those without a snapshot,
// or else of all. Never the last to go.
std::shared_ptr<Connection> one_too_many(const GoneGames& gone, std::size_t limit) {
  if (gone.size() <= limit) return nullptr;
  const auto last = gone.end() - 1;
  const auto found = std::find_if(gone.begin(), last, [](auto& game) { return !game->capture(); });
  return found == last ? gone.front() : *found;
}

}  // namespace

// The thread that serves one caller, from its first byte to its last.
struct Hub::Line {
  std::atomic<bool> stop{false};
  std::optional<wire::Waker> waker{std::in_place};  // for the handshake
  std::shared_ptr<Connection> connection;
  bool silent = false;  // It let the start of the handshake pass.
  bool finished = false;
  std::thread thread;
};

Hub::Hub(HubOptions options)
    : compression_(options.compression),
      events_(std::make_shared<EventGate>(std::move(options.on_event))),
      watch_memory_(std::make_shared<WatchMemory>()),
      token_(options.token.empty() ? wire::environment_variable("VITRINE_TOKEN")
                                   : std::move(options.token)) {}

Hub::~Hub() {
  events_->close();
  replace_listener(nullptr);
  Lock lock(mutex_);
  for (Line& line : lines_) {
    line.stop = true;
    if (line.waker) line.waker->wake();
    if (line.connection) line.connection->close();
  }
  lock.unlock();
  for (Line& line : lines_) line.thread.join();
}

void Hub::replace_listener(std::unique_ptr<Listener> listener) {
  listener_ = std::move(listener);
  const Lock lock(mutex_);
  address_ = listener_ ? std::optional(listener_->endpoint().address()) : std::nullopt;
}

Status Hub::bind(const wire::Endpoint& endpoint) {
  Result<wire::Socket> socket = wire::Socket::listen(endpoint);
  if (!socket) return socket.error();
  allow_descriptors(max_callers * descriptors_per_caller + other_descriptors);
  replace_listener(std::make_unique<Listener>(
      std::move(*socket), [this](Result<wire::Socket> caller) { accept(std::move(caller)); }));
  return {};
}

Status Hub::move_listener(const wire::Address& address) {
  const Result<std::vector<wire::Endpoint>> endpoints = resolve(address);
  if (!endpoints) return endpoints.error();
  const wire::Endpoint& endpoint = endpoints->front();

  const Lock lock(listening_mutex_);
  if (!endpoint.loopback() && token_.empty()) {
    return Error{
        "listening beyond this machine needs a token; set VITRINE_TOKEN to the same secret for the "
        "console and the game"};
  }
  if (!listener_ || listener_->endpoint().address().port != address.port) return bind(endpoint);
  const wire::Endpoint before = listener_->endpoint();
  if (before.address() == endpoint.address()) return {};
  // The same port on another interface would be in use by the old socket.
  replace_listener(nullptr);
  Status status = bind(endpoint);
  if (!status) (void)bind(before);
  return status;
}

Status Hub::listen(std::string_view address) {
  const Result<wire::Address> parsed = wire::parse_address(address);
  if (!parsed) return parsed.error();
  const Status status = move_listener(*parsed);
  return status ? status
                : Error{"cannot listen on " + to_string(*parsed) + ": " + status.error().message};
}

std::optional<wire::Address> Hub::address() const {
  const Lock lock(mutex_);
  return address_;
}

Status Hub::set_token(std::string token) {
  const Lock listening_lock(listening_mutex_);
  if (token.empty() && listener_ && !listener_->endpoint().loopback()) {
    return Error{"the token cannot be empty while the console listens beyond this machine"};
  }
  const Lock lock(mutex_);
  token_ = std::move(token);
  recent_problems_.clear();
  return {};
}

void Hub::accept(Result<wire::Socket> socket) {
  if (!socket) return report_problem("cannot accept a game: " + socket.error().message);
  Lock lock(mutex_);
  lines_.remove_if([](Line& line) {
    if (line.finished) line.thread.join();
    return line.finished;
  });
  if (lines_.size() >= max_callers) {
    lock.unlock();
    const Error full = wire::Channel(std::move(*socket))
                           .refuse<wire::ToGame>({"a console takes at most " +
                                                  std::to_string(max_callers) + " connections"});
    return report_problem("turned a game away: " + full.message);
  }
  // Callers that never finish must not keep games out.
  limit_greetings(max_handshakes - 1, false);
  Line& line = lines_.emplace_back();
  const auto shared_socket = std::make_shared<wire::Socket>(std::move(*socket));
  try {
    line.thread = wire::start_background_thread("vitrine game", [this, &line, shared_socket] {
      serve(line, std::move(*shared_socket));
      const Lock finishing(mutex_);
      line.waker.reset();
      line.connection.reset();
      line.finished = true;
    });
  } catch (const std::system_error& error) {
    lines_.pop_back();
    lock.unlock();
    report_problem(std::string("cannot accept a game: ") + error.what());
  }
}

void Hub::serve(Line& line, wire::Socket socket) {
  const wire::Endpoint from = socket.remote();
  Lock lock(mutex_);
  std::string token = token_;
  lock.unlock();
  // The token may have been cleared since a listener that is gone by now accepted this one.
  if (token.empty() && !from.loopback()) return;
  Result<std::unique_ptr<Peer>> peer =
      greet({std::move(socket), *line.waker, line.stop, std::move(token), compression_,
             [&] { limit_silent_callers(line); }});
  if (!peer) {
    return report_problem("turned away a connection from " + from.address().host + ": " +
                          peer.error().message);
  }

  lock.lock();
  if (!*peer || line.stop) return;
  const auto connection =
      std::make_shared<Connection>(++last_id_, std::move(*peer), events_, watch_memory_);
  line.waker.reset();
  line.connection = connection;
  connections_.push_back(connection);
  lock.unlock();
  game_arrived_.notify_all();
  connection->converse();
  limit_gone_games(connection);
}

// With the lock held. Hangs up on the oldest of those that are still greeting, if they are too
// many.
void Hub::limit_greetings(std::size_t most, bool silent_only) {
  const auto greets = [&](const Line& line) {
    return line.waker && !line.stop && (line.silent || !silent_only);
  };
  if (std::cmp_less_equal(std::ranges::count_if(lines_, greets), most)) return;
  Line& oldest = *std::ranges::find_if(lines_, greets);
  oldest.stop = true;
  oldest.waker->wake();
}

// They may be VECS games that stand still, so they have no deadline, but must leave room for
// others.
void Hub::limit_silent_callers(Line& newest) {
  const Lock lock(mutex_);
  newest.silent = true;
  limit_greetings(max_silent_callers, true);
}

void Hub::limit_gone_games(const std::shared_ptr<Connection>& latest) {
  Lock lock(mutex_);
  if (std::find(connections_.begin(), connections_.end(), latest) == connections_.end()) return;
  gone_.push_back(latest);
  GoneGames runs = gone_;
  std::erase_if(runs, [&](const auto& game) {
    return game->info().name != latest->info().name || game->info().world != latest->info().world;
  });
  auto surplus = one_too_many(runs, max_gone_runs);
  if (!surplus) surplus = one_too_many(gone_, max_gone_games);
  std::erase(gone_, surplus);
  lock.unlock();
  if (surplus) forget(*surplus);
}

// A game with the wrong token dials again every two seconds, and a stranger as often as it likes.
void Hub::report_problem(const std::string& message) {
  const Clock::time_point now = Clock::now();
  Lock lock(mutex_);
  std::erase_if(recent_problems_,
                [&](const auto& problem) { return now > problem.second + problem_repeats_after; });
  if (recent_problems_.size() >= max_recent_problems) return;
  if (!recent_problems_.emplace(message, now).second) return;
  lock.unlock();
  events_->emit_event({EventKind::problem, nullptr, message});
}

std::vector<std::shared_ptr<Connection>> Hub::connections() const {
  const Lock lock(mutex_);
  return connections_;
}

std::shared_ptr<Connection> Hub::wait_for_game(std::chrono::milliseconds timeout) const {
  timeout = std::min<std::chrono::milliseconds>(timeout, std::chrono::hours(24 * 365));
  std::shared_ptr<Connection> game;
  Lock lock(mutex_);
  game_arrived_.wait_for(lock, timeout, [&] {
    const auto found = std::ranges::find_if(connections_, &Connection::online);
    if (found != connections_.end()) game = *found;
    return game != nullptr;
  });
  return game;
}

void Hub::forget(const Connection& connection) {
  Lock lock(mutex_);
  const auto found = std::find_if(connections_.begin(), connections_.end(),
                                  [&](const auto& known) { return known.get() == &connection; });
  if (found == connections_.end()) return;
  const std::shared_ptr<Connection> forgotten = *found;
  connections_.erase(found);
  std::erase(gone_, forgotten);
  lock.unlock();
  forgotten->close();
  events_->emit_event({EventKind::forgotten, forgotten});
}

}  // namespace vitrine::hub
