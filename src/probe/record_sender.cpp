#include "probe/record_sender.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::probing {
namespace {

constexpr std::chrono::milliseconds record_period{30};
constexpr std::chrono::seconds time_for_last_records{3};
// Other messages wait for no more than this.
constexpr std::size_t stretch_size = std::size_t{256} << 10;

}  // namespace

void RecordSender::follow(std::uint64_t stream) {
  if (std::exchange(stream_, stream) == stream) return;
  bookmark_ = {};
  record_.reset();
  sent_ = 0;
}

bool RecordSender::send_stretch() {
  wire::RecordingBytes message{stream_};
  for (;;) {
    if (!record_) record_ = ring_.next(bookmark_);
    if (!record_ || message.bytes.size() == stretch_size) break;
    const recording::Bytes rest = record_->bytes().subspan(sent_);
    const recording::Bytes taken =
        rest.first(std::min(rest.size(), stretch_size - message.bytes.size()));
    message.bytes.insert(message.bytes.end(), taken.begin(), taken.end());
    sent_ += taken.size();
    if (taken.size() == rest.size()) {
      record_.reset();
      sent_ = 0;
    }
  }
  message.more = record_.has_value();
  if (!message.bytes.empty()) channel_.send(pack(wire::ToConsole{std::move(message)}));
  return record_.has_value();
}

wire::Clock::time_point RecordSender::send(wire::Clock::time_point now) {
  if (stream_ == 0 || !channel_.drained()) return wire::never;
  if (now >= due_ && !send_stretch()) due_ = now + record_period;
  return due_;
}

void RecordSender::finish(wire::Waker& waker) {
  const wire::Clock::time_point deadline = wire::Clock::now() + time_for_last_records;
  for (bool more = true; stream_ != 0 && channel_.flush() && wire::Clock::now() < deadline;) {
    if (!channel_.drained()) {
      wait(channel_.socket(), true, waker, deadline);
    } else if (more) {
      more = send_stretch();
    } else {
      return;
    }
  }
}

}  // namespace vitrine::probing
