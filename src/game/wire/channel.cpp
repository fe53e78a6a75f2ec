#include "game/wire/channel.hpp"

#include "base/assert.hpp"

#include <algorithm>
#include <string>

namespace vitrine::wire {

Channel::Channel(Socket socket) : socket_(std::move(socket)) {
  queue(std::as_bytes(std::span(link_magic)), nullptr);
}

void Channel::queue(ByteSpan bytes, std::shared_ptr<const void> storage) {
  if (bytes.empty()) return;
  queued_ += bytes.size();
  outgoing_.push_back({bytes, std::move(storage)});
}

void Channel::queue_header(std::uint32_t kind, std::size_t size) {
  const auto header = std::make_shared<const decltype(header_)>(
      decltype(header_){static_cast<std::uint32_t>(size), kind});
  queue(std::as_bytes(std::span(*header)), header);
  outgoing_.back().is_header = true;
  ++unsent_messages_;
}

void Channel::send(Packet packet) {
  queue_header(packet.kind, packet.payload.size());
  const auto payload = std::make_shared<const std::vector<std::byte>>(std::move(packet.payload));
  queue(*payload, payload);
}

void Channel::send_bulk(std::span<const ByteSpan> pieces,
                        const std::shared_ptr<const void>& storage) {
  std::size_t size = 0;
  for (const ByteSpan piece : pieces) size += piece.size();
  queue_header(snapshot_bytes_kind, size);
  for (const ByteSpan piece : pieces) queue(piece, storage);
}

Status Channel::flush() {
  while (!outgoing_.empty()) {
    std::array<ByteSpan, 64> pieces;
    const std::size_t count = std::min(pieces.size(), outgoing_.size());
    for (std::size_t i = 0; i < count; ++i) pieces[i] = outgoing_[i].bytes;
    const Result<std::size_t> taken = socket_.send(std::span(pieces).first(count));
    if (!taken) return taken.error();
    if (*taken == 0) break;
    sent_ += *taken;
    for (std::size_t left = *taken; left > 0;) {
      ByteSpan& front = outgoing_.front().bytes;
      const std::size_t used = std::min(left, front.size());
      front = front.subspan(used);
      left -= used;
      if (!front.empty()) continue;
      if (outgoing_.front().is_header) --unsent_messages_;
      outgoing_.pop_front();
    }
  }
  VITRINE_ASSERT(outgoing_.empty() == drained(), "the totals count every queued byte");
  return {};
}

Result<std::size_t> Channel::read(std::span<std::byte> target) {
  Result<std::size_t> count = socket_.receive(target);
  if (count) received_ += *count;
  hung_up_ = hung_up_ || !count;
  return count;
}

Result<bool> Channel::read_magic() {
  while (magic_read_ < link_magic.size()) {
    char next = 0;
    const Result<std::size_t> count = read(std::as_writable_bytes(std::span(&next, 1)));
    if (!count) return count.error();
    if (*count == 0) return false;
    if (greeting_left_ > 0 && (in_greeting_ || (received_ == 1 && next == '{'))) {
      --greeting_left_;
      in_greeting_ = next != '}';
    } else if (next != link_magic[magic_read_++]) {
      return Error{"it does not speak Vitrine's protocol"};
    }
  }
  return true;
}

Result<bool> Channel::read_header() {
  const auto rest = std::as_writable_bytes(std::span(header_)).subspan(header_read_);
  const Result<std::size_t> count = read(rest);
  if (!count) return count.error();
  header_read_ += *count;
  if (*count < rest.size()) return false;
  const auto [size, kind] = header_;
  if (unlimited_) {
    payload_.resize(size);
    return true;
  }
  // A large snapshot comes in stretches, as fast as the link can carry them.
  const bool counts =
      !rest.empty() && (version_ == 0 || kind != snapshot_bytes_kind || size < 1024);
  if (counts && !rate_.admits(Clock::now())) {
    return Error{"messages came faster than the limit of " +
                 std::to_string(MessageRate::per_second) + " a second"};
  }
  const std::size_t limit = version_ != 0 ? max_payload(kind) : max_handshake_payload;
  if (size <= limit) return true;
  return Error{"a message of " + std::to_string(size) + " bytes is over the limit of " +
               std::to_string(limit)};
}

Result<bool> Channel::read_payload() {
  const std::size_t size = header_[0];
  while (payload_read_ < size) {
    // Memory follows the bytes that have really come, not the size that was announced.
    if (payload_read_ == payload_.size()) {
      payload_.resize(std::min(size, std::max<std::size_t>(64 << 10, 2 * payload_read_)));
    }
    const Result<std::size_t> count = read(std::span(payload_).subspan(payload_read_));
    if (!count) return count.error();
    if (*count == 0) return false;
    payload_read_ += *count;
  }
  return true;
}

Result<std::optional<Packet>> Channel::receive() {
  Result<bool> whole = read_magic();
  if (whole && *whole) whole = read_header();
  const auto [size, kind] = header_;
  const bool bulk = version_ != 0 && kind == snapshot_bytes_kind && size > 0;
  if (whole && *whole && !bulk) whole = read_payload();
  if (!whole) return whole.error();
  if (!*whole) return std::optional<Packet>();
  if (!bulk) header_read_ = payload_read_ = 0;
  return std::optional(Packet{kind, std::exchange(payload_, {})});
}

Result<std::size_t> Channel::receive_bulk(std::span<std::byte> target) {
  if (header_read_ < sizeof header_) return std::size_t{0};
  VITRINE_ASSERT(payload_read_ <= header_[0], "no more is read than was announced");
  Result<std::size_t> count =
      read(target.first(std::min<std::size_t>(target.size(), header_[0] - payload_read_)));
  if (count) payload_read_ += *count;
  if (payload_read_ == header_[0]) header_read_ = payload_read_ = 0;
  return count;
}

}  // namespace vitrine::wire
