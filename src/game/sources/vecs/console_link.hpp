#pragma once

#include "vecs/store.hpp"

#include "game/sources/world/world_source.hpp"

#include <vitrine/probe.hpp>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace vecs::detail {

// A Probe for a program that has no frames. The console is served at the start of the program's
// next call, or from the Probe's thread if none comes.
class ConsoleLink final : private vitrine::probing::WorldSource, private vitrine::WorldListener {
 public:
  ConsoleLink(Store& store, const std::string& address);
  ~ConsoleLink() override;

  [[nodiscard]] bool connected() const { return probe_ && probe_->connected(); }
  // The caller holds the store's lock, and no other call is running.
  void serve(Serving serving);

 private:
  vitrine::SourceInfo info() override;
  void console_attached(bool attached) override;
  bool try_lock_idle() override;
  void unlock_idle() override;

  void frame_ended(vitrine::World&) override;
  void warned(vitrine::World&, std::string_view message) override;
  void misused(vitrine::World&, std::string_view message, std::string_view system,
               bool readable) override;
  void detached(vitrine::World&) override;

  Store& store_;
  // These two belong to the Probe's thread.
  std::uint64_t calls_seen_ = 0;
  std::chrono::steady_clock::time_point last_seen_busy_;
  std::optional<vitrine::Probe> probe_;
};

}  // namespace vecs::detail
