// An invitation is "PORT SECRET". The host sends the secret; after that both send frames of an
// eight-byte size and a message.
#include "engine/editor_link/link.hpp"

#include <array>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <random>

#include "base/bytes.hpp"
#include "base/text/text.hpp"
#include "game/wire/process.hpp"
#include "game/wire/socket.hpp"

namespace vitrine::editing {
namespace {

constexpr std::uint64_t largest_message = std::uint64_t{2} << 30;
constexpr std::chrono::seconds time_to_prove{5};

Result<wire::Endpoint> loopback_endpoint(std::uint16_t port) {
  const auto endpoints = wire::resolve({"127.0.0.1", port});
  if (!endpoints) return endpoints.error();
  return endpoints->front();
}

std::string new_secret() {
  std::random_device device;
  std::array<std::uint32_t, 4> words{};
  for (std::uint32_t& word : words) word = device();
  return text::hex_text(std::as_bytes(std::span(words)));
}

}  // namespace

class Link::State {
 public:
  State(wire::Socket socket, bool listens, std::string invited, LinkEvents events)
      : invitation(std::move(invited)), socket_(std::move(socket)), events_(std::move(events)) {
    if (!listens) queue({secret().begin(), secret().end()});
    thread_ = wire::start_background_thread("editor link", [this, listens] { run(listens); });
  }
  ~State() {
    stopping_ = true;
    waker.wake();
    thread_.join();
  }

  // With the mutex held.
  void queue(Message bytes) {
    backlog += bytes.size();
    outgoing_.push_back(std::move(bytes));
  }

  const std::string invitation;
  wire::Waker waker;
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Message> incoming;
  std::size_t backlog = 0;
  bool closed = false;

 private:
  [[nodiscard]] detail::Bytes secret() const {
    return detail::text_bytes(std::string_view(invitation).substr(invitation.find(' ') + 1));
  }

  void run(bool listens) {
    if (listens ? accept_host() : await_connection()) {
      while (!stopping_ && read()) {
        write();
        std::unique_lock lock(mutex);
        const bool writing = backlog != 0;
        lock.unlock();
        wire::wait(socket_, writing, waker, wire::never);
      }
    }
    {
      const std::lock_guard lock(mutex);
      closed = true;
      outgoing_.clear();
      backlog = 0;
    }
    changed.notify_all();
    if (!stopping_ && events_.on_close) events_.on_close();
  }

  bool await_connection() {
    while (!stopping_) {
      const wire::Readiness ready = wire::wait(socket_, true, waker, wire::never);
      if (ready.writable || ready.readable) return static_cast<bool>(socket_.connected());
    }
    return false;
  }

  bool accept_host() {
    while (!stopping_) {
      wire::wait(socket_, false, waker, wire::never);
      Result<wire::Socket> caller = socket_.accept();
      if (!caller) return false;
      if (!*caller || !proves_itself(*caller)) continue;
      socket_ = std::move(*caller);
      return true;
    }
    return false;
  }

  bool proves_itself(wire::Socket& caller) {
    const auto deadline = wire::Clock::now() + time_to_prove;
    Message said(secret().size());
    for (std::size_t got = 0; got < said.size();) {
      if (stopping_ || wire::Clock::now() > deadline) return false;
      wire::wait(caller, false, waker, deadline);
      const Result<std::size_t> count = caller.receive(std::span(said).subspan(got));
      if (!count) return false;
      got += *count;
    }
    return detail::same_bytes(said, secret());
  }

  void write() {
    const std::lock_guard lock(mutex);
    while (!outgoing_.empty()) {
      const Result<std::size_t> count =
          socket_.send(wire::ByteSpan(outgoing_.front()).subspan(written_));
      if (!count) return;  // read() finds out, after what the other side said before it went.
      backlog -= *count;
      written_ += *count;
      if (written_ < outgoing_.front().size()) return;
      outgoing_.pop_front();
      written_ = 0;
    }
    changed.notify_all();
  }

  bool read() {
    for (;;) {
      const Result<std::size_t> count = socket_.receive(std::span(frame_).subspan(filled_));
      if (!count) return false;
      filled_ += *count;
      if (filled_ < frame_.size()) return true;
      filled_ = 0;
      if (std::exchange(in_size_, !in_size_)) {
        const auto size = detail::load_bytes<std::uint64_t>(frame_.data());
        if (size == 0 || size > largest_message) return false;
        frame_.resize(size);
        continue;
      }
      {
        const std::lock_guard lock(mutex);
        incoming.push_back(std::exchange(frame_, Message(sizeof(std::uint64_t))));
      }
      changed.notify_all();
      if (events_.on_message) events_.on_message();
    }
  }

  wire::Socket socket_;
  LinkEvents events_;
  std::deque<Message> outgoing_;
  std::size_t written_ = 0;
  Message frame_ = Message(sizeof(std::uint64_t));
  std::size_t filled_ = 0;
  bool in_size_ = true;
  std::atomic<bool> stopping_{false};
  std::thread thread_;
};

Link::Link(std::unique_ptr<State> state) : state_(std::move(state)) {}
Link::~Link() = default;

Result<std::unique_ptr<Link>> Link::listen(LinkEvents events) {
  const Result<wire::Endpoint> endpoint = loopback_endpoint(0);
  if (!endpoint) return endpoint.error();
  Result<wire::Socket> socket = wire::Socket::listen(*endpoint);
  if (!socket) return socket.error();
  const std::string invitation =
      std::to_string(socket->local().address().port) + " " + new_secret();
  return std::unique_ptr<Link>(
      new Link(std::make_unique<State>(std::move(*socket), true, invitation, std::move(events))));
}

Result<std::unique_ptr<Link>> Link::dial(const std::string& invitation, LinkEvents events) {
  const std::size_t gap = invitation.find(' ');
  const Result<wire::Address> address = wire::parse_address(":" + invitation.substr(0, gap));
  if (gap == 0 || gap == invitation.npos || !address)
    return Error{"only the editor can start a host this way; use `vitrine edit`"};
  const Result<wire::Endpoint> endpoint = loopback_endpoint(address->port);
  if (!endpoint) return endpoint.error();
  Result<wire::Socket> socket = wire::Socket::dial(*endpoint);
  if (!socket) return socket.error();
  return std::unique_ptr<Link>(
      new Link(std::make_unique<State>(std::move(*socket), false, invitation, std::move(events))));
}

const std::string& Link::invitation() const { return state_->invitation; }

void Link::send(Message message) {
  Message size(sizeof(std::uint64_t));
  detail::store_bytes(size.data(), std::uint64_t{message.size()});
  {
    const std::lock_guard lock(state_->mutex);
    if (state_->closed) return;
    state_->queue(std::move(size));
    state_->queue(std::move(message));
  }
  state_->waker.wake();
}

std::optional<Message> Link::receive(std::chrono::milliseconds patience) {
  std::unique_lock lock(state_->mutex);
  const auto has_one = [&] { return !state_->incoming.empty(); };
  if (patience.count() > 0) state_->changed.wait_for(lock, patience, has_one);
  if (!has_one()) return std::nullopt;
  Message message = std::move(state_->incoming.front());
  state_->incoming.pop_front();
  return message;
}

void Link::flush(std::chrono::milliseconds patience) {
  std::unique_lock lock(state_->mutex);
  state_->changed.wait_for(lock, patience, [&] { return state_->backlog == 0; });
}

std::size_t Link::backlog() const {
  const std::lock_guard lock(state_->mutex);
  return state_->backlog;
}

}  // namespace vitrine::editing
