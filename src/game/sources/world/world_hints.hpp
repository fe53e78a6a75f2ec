#pragma once

#include "game/probe/write_hints.hpp"

#include <vitrine/snapshot_writer.hpp>

#include <cstdint>
#include <memory>

namespace vitrine::detail::inline ecs {
struct WorldState;
}

namespace vitrine::probing {

// Tells from a system's signature which columns of its World it can have written.
class WorldHints final : public WriteHints {
 public:
  explicit WorldHints(detail::WorldState& world);
  ~WorldHints();

  void remember() override;
  bool undisturbed() override;
  std::optional<std::vector<WrittenColumn>> system_writes() override;
  Result<Snapshot> shared_snapshot() override;
  std::optional<std::vector<recording::ColumnUpdate>> changes_from(const Snapshot& state) override;
  Attachment progress() override;
  void release_memory() override;
  bool look_if_whole(const std::function<void()>& look) override;
  bool in_system() override;

  Keepsake keepsake() override;
  void vouch_for(const Snapshot& state, const Keepsake& keepsake) override;
  std::string unrestored() override;
  std::string_view why_left_alone(std::uint64_t component) override;

 private:
  class Comparer;

  detail::WorldState& world_;
  SnapshotWriter writer_{{.share_unchanged = true}};
  std::unique_ptr<Comparer> comparer_;  // null unless the last snapshot suits one
  std::uint64_t disturbances_ = 0;
  std::size_t components_ = 0;
};

}  // namespace vitrine::probing
