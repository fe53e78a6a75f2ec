// Shows an EnTT game in the console (docs/entt.md). The game brings its own copy of EnTT.
#pragma once

#include <vitrine/version.h>
#include <vitrine/detail/entt_source.hpp>
#include <vitrine/probe.hpp>

#include <memory>
#include <string>
#include <utility>

namespace vitrine {

// The listed components get their fields shown and edited; all others show by name.
//
//   vitrine::EnttProbe<Position, Velocity> probe{registry};
//   probe.end_frame();  // once in each frame, outside any view's loop
template <class... Components>
class EnttProbe {
 public:
  // The registry must outlive the probe.
  template <class Id, class Allocator>
  explicit EnttProbe(entt::basic_registry<Id, Allocator>& registry, ProbeOptions options = {})
      : source_(std::make_unique<detail::EnttSource<entt::basic_registry<Id, Allocator>>>(
            registry, entt::type_list<Components...>{})),
        probe_(*source_, std::move(options)) {}

  // The one point at which the console may look and edit. Blocks while it has the game paused.
  void end_frame() { probe_.end_frame(); }
  // What a Scope calls.
  [[nodiscard]] bool begin_scope(std::string_view name) { return probe_.begin_scope(name); }
  void end_scope() { probe_.end_scope(); }
  // Writes the frames that the recorder has kept to a .vrec file.
  Status save_recording(const std::string& path) { return probe_.save_recording(path); }
  // Blocks until a console has asked for a recording. False if none has in time.
  bool wait_for_recording(double seconds) { return probe_.wait_for_recording(seconds); }

  [[nodiscard]] bool connected() const { return probe_.connected(); }
  // Why there is no link. Empty while connected.
  [[nodiscard]] std::string problem() const { return probe_.problem(); }
  // The registry as it is now, for write_snapshot(). It fails if memory runs out.
  Result<Snapshot> snapshot() { return source_->snapshot(); }

 private:
  std::unique_ptr<Source> source_;
  Probe probe_;
};

}  // namespace vitrine
