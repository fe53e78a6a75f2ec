#include "game/probe/record_sender.hpp"

#include <algorithm>
#include <utility>

#include "base/assert.hpp"

namespace vitrine::probing {
namespace {

constexpr std::chrono::milliseconds record_period{30};
// On a slow link, a game that ends sends all frames for a while, then only the newest, then leaves.
constexpr std::chrono::seconds time_for_all_records{10};
constexpr std::chrono::seconds time_for_last_records{30};
constexpr std::chrono::milliseconds look_again_after{2};
// Other messages wait for no more than this.
constexpr std::size_t stretch_size = std::size_t{256} << 10;

}  // namespace

void RecordSender::follow(std::uint64_t stream) {
  if (std::exchange(stream_, stream) == stream) return;
  bookmark_ = {};
  record_.reset();
  sent_ = 0;
  tell_last_frame();
}

void RecordSender::answer(const wire::AskLastFrame& question) {
  told_.request = question.request;
  tell_last_frame();
}

void RecordSender::tell_last_frame() {
  if (stream_ == 0) return;
  told_.stream = stream_;
  told_.serial = recorder_.last_serial();
  channel_.send(pack(wire::ToConsole{told_}));
  tell_due_ = wire::Clock::now() + record_period;
}

bool RecordSender::send_stretch() {
  wire::RecordingBytes message{stream_};
  for (;;) {
    if (!record_) record_ = recorder_.ring().next(bookmark_);
    if (!record_ || message.bytes.size() == stretch_size) break;
    VITRINE_ASSERT(sent_ < record_->bytes().size(), "a record that has been sent is let go");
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
  if (now >= tell_due_ && told_.serial != recorder_.last_serial()) tell_last_frame();
  if (now >= due_ && !send_stretch()) due_ = now + record_period;
  return due_;
}

bool RecordSender::finish(wire::Waker& waker, const std::function<bool()>& listen) {
  tell_last_frame();
  const wire::Clock::time_point start = wire::Clock::now();
  wire::Clock::time_point moved_at = start;
  for (std::uint64_t sent = channel_.sent(); stream_ != 0;) {
    if (!listen() || !channel_.flush()) return false;
    const wire::Clock::time_point now = wire::Clock::now();
    // With nothing left to send, it is the recorder that takes the time, and not the console.
    if (std::exchange(sent, channel_.sent()) != channel_.sent() || channel_.drained())
      moved_at = now;
    if (now > moved_at + patience_at_the_end || now > start + time_for_last_records) return false;
    if (channel_.drained()) {
      if (now > start + time_for_all_records) recorder_.ring().skip_to_newest(bookmark_);
      const bool all_in_ring = recorder_.idle();
      if (send_stretch() || !channel_.drained()) continue;
      if (all_in_ring) break;
    }
    wait(channel_.socket(), !channel_.drained(), waker, now + look_again_after);
  }
  return true;
}

}  // namespace vitrine::probing
