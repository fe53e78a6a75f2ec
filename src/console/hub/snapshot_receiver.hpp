#pragma once

#include "console/hub/peer.hpp"
#include "game/snapshot/decoder.hpp"
#include "game/wire/channel.hpp"

#include <cstdint>
#include <optional>

namespace vitrine::hub {

// Takes one snapshot at a time off a Channel, straight into the memory where it stays.
class SnapshotReceiver {
 public:
  explicit SnapshotReceiver(wire::Channel& channel) : channel_(channel) {}

  // Notes a request that is being sent, and names the base for a delta in it.
  void expect(wire::RequestSnapshot& request);
  void drop(std::uint64_t request);

  void begin(const wire::SnapshotBegin& begin, PeerReports& reports);
  // Reads some of a SnapshotBytes message. Only a broken link is an error: a bad snapshot is
  // reported, and its remaining bytes are passed over. False if no byte was waiting.
  Result<bool> receive(PeerReports& reports);

  // Frees the memory of earlier snapshots a while after the last. Returns when to call it again.
  Clock::time_point tidy(Clock::time_point now);

 private:
  void finish(PeerReports& reports);
  void fail(const Error& error, PeerReports& reports);

  wire::Channel& channel_;
  detail::BufferPool pool_;
  Clock::time_point tidy_at_ = wire::never;
  std::optional<Snapshot> base_;
  std::uint64_t base_request_ = 0;

  std::uint64_t request_ = 0;
  Clock::time_point requested_at_;
  wire::SnapshotBegin begin_;
  std::optional<detail::SnapshotDecoder> decoder_;
  Clock::duration decoding_{};
  std::uint64_t wire_bytes_ = 0;
};

}  // namespace vitrine::hub
