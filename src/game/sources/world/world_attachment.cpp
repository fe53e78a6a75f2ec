// Ties a Probe to a World, whichever of the two ends first, and gives Worlds of debug builds a
// Probe of their own.
#include "game/probe/link.hpp"
#include "game/probe/misuse_stop.hpp"
#include "game/sources/world/world_hints.hpp"
#include "game/sources/world/world_source.hpp"

#include <vitrine/probe.hpp>
#include <vitrine/world.hpp>

#include <atomic>
#include <memory>
#include <utility>

namespace vitrine {
namespace probing {
namespace {

// Each costs a thread, and a program with hundreds of Worlds did not ask for any.
constexpr int max_automatic_probes = 16;
std::atomic<int> automatic_probes{0};
std::atomic<bool> limit_was_told{false};

}  // namespace

class WorldAttachment final : public WorldSource, private WorldListener {
 public:
  WorldAttachment(World& world, Probe& probe)
      : WorldSource(world), probe_(probe), hints_(state()) {}
  ~WorldAttachment() override {
    if (world_ && world_->listener() == this) world_->set_listener(nullptr);
  }

  // Null if the Probe is off.
  static WorldAttachment* attach(Probe& probe, World& world, ProbeOptions options,
                                 Link::Start start) {
    // First, so that the name of the Probe that it replaces is free.
    if (start == Link::Start::at_once) world.set_listener(nullptr);
    const auto attachment = std::make_shared<WorldAttachment>(world, probe);
    probe.link_ =
        Link::open(*attachment, std::move(options), probe.calls_, start, &attachment->hints_);
    if (!probe.link_) return nullptr;
    probe.own_source_ = attachment;
    world.set_listener(attachment.get());
    return attachment.get();
  }

  static void attach_automatically(World& world) {
    if (++automatic_probes <= max_automatic_probes) {
      std::unique_ptr<Probe> probe(new Probe);
      if (WorldAttachment* attachment = attach(*probe, world, {}, Link::Start::after_first_frame)) {
        attachment->own_probe_ = std::move(probe);
        return;
      }
    } else if (!limit_was_told.exchange(true)) {
      log(LogLevel::warning, "only " + std::to_string(max_automatic_probes) +
                                 " Worlds attach themselves at a time; give the others a Probe");
    }
    --automatic_probes;
  }

 private:
  void frame_ended(World&) override { probe_.end_frame(); }
  bool follows_systems() override {
    probe_.link_->begin_scheduled_frame(probe_.frames_);
    return probe_.steps_systems() || probe_.traces();
  }
  // The World skips what is switched off by itself.
  void before_system(World&, std::string_view name) override { (void)probe_.before_system(name); }
  void work_begins(World&, std::string_view system) override {
    if (probe_.traces()) (void)probe_.link_->begin_step(StepKind::system, system, probe_.frames_);
  }
  void work_ended(World&) override { probe_.link_->end_step(StepKind::system); }
  bool scope_begins(World&, std::string_view name) override { return probe_.begin_scope(name); }
  void scope_ended(World&) override { probe_.end_scope(); }
  void warned(World&, std::string_view message) override { log(LogLevel::warning, message); }
  void misused(World&, std::string_view message, std::string_view system, bool readable) override {
    stop_at_misuse(probe_, message, system, readable);
  }
  void world_moved(World& new_home) override { world_ = &new_home; }

  void detached(World&) override {
    if (probe_.link_) probe_.link_->close();
    probe_.calls_ = 0;
    switch_all_systems_back();
    world_ = nullptr;
    if (!own_probe_) return;
    --automatic_probes;
    // The Probe owns this object in turn.
    const std::unique_ptr<Probe> last_owner = std::move(own_probe_);
  }

  Probe& probe_;
  WorldHints hints_;
  std::unique_ptr<Probe> own_probe_;  // of an automatic attachment
};

}  // namespace probing

Probe::Probe(World& world, ProbeOptions options) {
  probing::WorldAttachment::attach(*this, world, std::move(options), probing::Link::Start::at_once);
}

namespace detail {

bool attach_worlds_automatically() {
  set_world_created_hook(&probing::WorldAttachment::attach_automatically);
  return true;
}

}  // namespace detail
}  // namespace vitrine
