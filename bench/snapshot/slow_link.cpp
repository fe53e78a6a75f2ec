#include "slow_link.hpp"

#include <deque>
#include <vector>

#include "measure.hpp"

namespace vitrine::bench {
namespace {

// Like a router, it takes in only a little more than it can send.
constexpr std::chrono::milliseconds router_queue{20};

class LinkDirection {
 public:
  LinkDirection(wire::Socket& from, wire::Socket& to, double bits_per_second,
                std::chrono::milliseconds delay)
      : from_(from), to_(to), seconds_per_byte_(8 / bits_per_second), delay_(delay) {}

  // False once either end has closed.
  bool pump() { return take_in() && deliver(); }

 private:
  struct Parcel {
    std::vector<std::byte> bytes;
    wire::Clock::time_point arrival;
  };

  bool take_in() {
    const wire::Clock::time_point now = wire::Clock::now();
    while (line_free_ < now + router_queue) {
      std::vector<std::byte> bytes(1460);
      const Result<std::size_t> size = from_.receive(bytes);
      if (!size || *size == 0) return static_cast<bool>(size);
      bytes.resize(*size);
      const std::chrono::duration<double> on_line(static_cast<double>(*size) * seconds_per_byte_);
      line_free_ =
          std::max(line_free_, now) + std::chrono::duration_cast<wire::Clock::duration>(on_line);
      parcels_.push_back({std::move(bytes), line_free_ + delay_});
    }
    return true;
  }

  bool deliver() {
    for (; !parcels_.empty() && parcels_.front().arrival <= wire::Clock::now();
         parcels_.pop_front()) {
      std::vector<std::byte>& bytes = parcels_.front().bytes;
      const Result<std::size_t> sent = to_.send(wire::ByteSpan(bytes));
      if (!sent) return false;
      bytes.erase(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(*sent));
      if (!bytes.empty()) break;
    }
    return true;
  }

  wire::Socket& from_;
  wire::Socket& to_;
  double seconds_per_byte_;
  std::chrono::milliseconds delay_;
  wire::Clock::time_point line_free_;
  std::deque<Parcel> parcels_;
};

}  // namespace

SlowLink::SlowLink(const wire::Address& console, double bits_per_second,
                   std::chrono::milliseconds delay)
    : listener_(*wire::Socket::listen(wire::resolve({"127.0.0.1", 0})->front())),
      thread_([=, this](const std::stop_token& stop) {
        const auto deadline = wire::Clock::now() + std::chrono::minutes(1);
        wire::Waker waker;
        wait(listener_, false, waker, deadline);
        wire::Socket game = *listener_.accept();
        wire::Socket hub = *wire::Socket::dial(wire::resolve(console)->front());
        wait(hub, true, waker, deadline);
        require(game && hub.connected(), "the slow link could not connect");

        LinkDirection up(game, hub, bits_per_second, delay);
        LinkDirection down(hub, game, bits_per_second, delay);
        while (!stop.stop_requested() && up.pump() && down.pump()) {
          std::this_thread::sleep_for(std::chrono::microseconds(500));
        }
      }) {}

}  // namespace vitrine::bench
