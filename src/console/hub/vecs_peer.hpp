#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "console/formats/vecs_messages.hpp"
#include "console/hub/greeting.hpp"
#include "console/hub/peer.hpp"
#include "console/hub/vecs_watches.hpp"
#include "game/wire/socket.hpp"

namespace vitrine::hub {

// A VECS game says nothing until it gets this. A Vitrine probe that was slow to speak skips it.
Status send_vecs_handshake(wire::Socket& socket);
// Waits for the answer.
Result<std::unique_ptr<Peer>> greet_vecs_game(Caller& caller, Clock::time_point deadline);

// An unmodified VECS game (docs/vecs-games.md). It takes each read from its socket for exactly one
// command and drops anything else, so a command is sent only when the one before has been read.
class VecsPeer final : public Peer {
 public:
  VecsPeer(wire::Socket socket, formats::VecsSplitter splitter, std::uint64_t pid);

  std::string run(PeerReports& reports) override;

  void request_snapshot(std::uint64_t request) override;
  void cancel_snapshot(std::uint64_t request) override;
  Status follow(Feed feed, bool on, const std::vector<Entity>& entities) override;

 private:
  struct Wishes {
    std::optional<std::uint64_t> snapshot;
    std::vector<Entity> watched;
    bool watches_changed = false;
    bool statistics = false;
  };

  struct SnapshotUnderWay {
    std::uint64_t request = 0;
    std::optional<Clock::time_point> first_byte;
  };

  Status send_next_command(Clock::time_point now);
  Status send(const std::string& command, Clock::duration quiet_time);
  [[nodiscard]] Clock::time_point next_duty(Clock::time_point now) const;
  // True if more may be waiting.
  Result<bool> receive();
  Status handle(std::string_view text);
  void handle_snapshot(std::string_view text);
  void handle_update(const formats::VecsMessage& update);
  void report_watches();
  void report_statistics(Clock::time_point now);
  void update_notice();

  wire::Socket socket_;
  std::mutex mutex_;
  Wishes wishes_;

  // The rest belongs to run().
  PeerReports* reports_ = nullptr;
  formats::VecsSplitter splitter_;
  Clock::time_point quiet_until_;
  std::optional<SnapshotUnderWay> snapshot_;

  // What the game has been told; nothing where that is in doubt.
  std::optional<std::vector<Entity>> told_watched_{std::in_place};
  std::optional<bool> told_active_ = false;
  std::optional<Clock::time_point> answer_due_;
  bool unresponsive_ = false;

  VecsWatches watches_;
  std::vector<Entity> unnamed_;
  formats::VecsMessage figures_;  // the latest of each
  std::optional<Clock::time_point> next_sample_;
};

}  // namespace vitrine::hub
