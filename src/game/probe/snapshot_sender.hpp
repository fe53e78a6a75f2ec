#pragma once

#include "game/probe/mailbox.hpp"
#include "game/snapshot/encoder.hpp"
#include "game/wire/channel.hpp"

#include <cstdint>
#include <optional>

namespace vitrine::probing {

// Feeds one snapshot at a time into a Channel, in messages so short that others can go in between.
class SnapshotSender {
 public:
  explicit SnapshotSender(wire::Channel& channel) : channel_(channel) {}

  // The one snapshot that is wanted from now on, or 0. Any other is dropped, even half sent.
  void expect(std::uint64_t request);
  [[nodiscard]] std::uint64_t expected() const { return expected_; }
  void begin(GatheredSnapshot gathered);
  [[nodiscard]] bool sending() const { return transfer_.has_value(); }
  void send_next();

 private:
  struct Base {
    std::uint64_t request = 0;
    Snapshot snapshot;
  };
  struct Transfer {
    detail::SnapshotEncoder encoder;
    std::size_t message_size = 0;
    std::optional<Base> keep;
    detail::EncodedPart part;
    std::size_t next_piece = 0;
  };

  wire::Channel& channel_;
  std::uint64_t expected_ = 0;
  std::optional<Transfer> transfer_;
  std::optional<Base> base_;
};

}  // namespace vitrine::probing
