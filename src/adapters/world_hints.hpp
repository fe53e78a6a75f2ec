#pragma once

#include "probe/write_hints.hpp"

#include <vitrine/snapshot_writer.hpp>

#include <cstdint>

namespace vitrine::detail::inline ecs {
struct WorldState;
}

namespace vitrine::probing {

// Tells from a system's signature which columns of its World it can have written.
class WorldHints final : public WriteHints {
 public:
  explicit WorldHints(detail::WorldState& world) : world_(world) {}

  void remember() override;
  bool undisturbed() override;
  std::optional<std::vector<WrittenColumn>> system_writes() override;
  Snapshot shared_snapshot() override;
  void release_memory() override { writer_.release_memory(); }

 private:
  detail::WorldState& world_;
  SnapshotWriter writer_{{.share_unchanged = true}};
  std::uint64_t disturbances_ = 0;
  std::size_t components_ = 0;
};

}  // namespace vitrine::probing
