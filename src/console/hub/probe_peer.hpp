#pragma once

#include "console/hub/peer.hpp"
#include "console/hub/snapshot_receiver.hpp"
#include "game/wire/channel.hpp"

#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

namespace vitrine::hub {

// A game with a Vitrine Probe (docs/protocol.md).
class ProbePeer final : public Peer {
 public:
  // The channel is past its handshake. A `slow_link` gets compression, deltas and previews.
  ProbePeer(wire::Channel channel, const wire::Introduction& game, bool slow_link);

  std::string run(PeerReports& reports) override;
  bool vanished() const override { return !said_goodbye_ && !closed_; }

  void request_snapshot(std::uint64_t request) override;
  void cancel_snapshot(std::uint64_t request) override { post(wire::CancelSnapshot{request}); }
  Status follow(Feed feed, bool on, const std::vector<Entity>& entities) override;
  void post(wire::ToGame message) override;

 private:
  struct RowFeed {
    std::map<std::uint64_t, std::vector<Entity>> lists;  // by serial; answers may lag behind
    std::optional<Snapshot> last;
  };

  void send_posted();
  void note_follow(wire::Follow& follow);
  // True if more may be waiting.
  Result<bool> receive();
  Clock::time_point update_notice(Clock::time_point now);
  Result<Snapshot> decode_rows(std::span<const std::byte> bytes, std::optional<Snapshot> base);

  Status handle(const wire::Goodbye& goodbye) {
    said_goodbye_ = true;
    return Error{goodbye.reason};
  }
  Status handle(const wire::SnapshotPreview& preview);
  Status handle(const wire::SnapshotBegin& begin);
  Status handle(const wire::Rows& rows);
  Status handle(wire::EditResult result);
  Status handle(const wire::Stall& stall);
  Status handle(const wire::Failure& failure);
  Status handle(wire::Misuse misuse);
  Status handle(const wire::SnapshotBytes&) { return {}; }
  Status handle(const wire::Hello&) { return Error{"it began a second handshake"}; }
  Status handle(const wire::Proof&) { return handle(wire::Hello{}); }
  Status handle(const wire::Introduction&) { return handle(wire::Hello{}); }
  Status handle(wire::ToConsole other) { return reports_->on_report(std::move(other)); }

  wire::Channel channel_;
  const bool slow_link_;
  const bool has_frames_;
  std::mutex mutex_;
  std::vector<wire::ToGame> posted_;

  // The rest belongs to run().
  PeerReports* reports_ = nullptr;
  SnapshotReceiver snapshots_;
  detail::BufferPool row_pool_;
  std::array<RowFeed, 2> row_feeds_;
  std::uint64_t last_serial_ = 0;
  bool edit_in_flight_ = false;
  bool said_goodbye_ = false;
  bool misuse_echoes_ = false;  // The next Failure repeats it, for older consoles.
  bool stalled_ = false;
  Clock::time_point quiet_since_;
  const char* notice_ = nullptr;
};

}  // namespace vitrine::hub
