#include <vitrine/detail/engine_access.hpp>

#include "base/lists.hpp"
#include "game/ecs/operations.hpp"
#include "game/ecs/schedule/schedule_state.hpp"
#include "game/ecs/type_catalog.hpp"
#include "game/ecs/world_state.hpp"
#include "game/value/walks.hpp"

namespace vitrine::detail::inline ecs {

std::vector<std::string> program_type_names(Role role) {
  return mapped<std::string>(TypeCatalog::all(role), [](auto* key) { return key->type().name; });
}

void bind_refs(WorldState& world, const Component& component, void* values, std::size_t count) {
  if (!component.holds_refs || values == nullptr) return;
  value::Visited shared;
  for (std::size_t at = 0; at < count; ++at) {
    value::bind_refs(*component.type, static_cast<std::byte*>(values) + at * component.size,
                     static_cast<Core*>(&world), shared);
  }
}

void bind_refs(World& world, ComponentId component, void* value) {
  WorldState& state = state_of(core_of(world));
  bind_refs(state, *state.registry.find(component), value);
}

void keep_pending_input(World& world, std::unique_ptr<PendingInput> input) {
  state_of(core_of(world)).pending_input = std::move(input);
}

void set_warning_handler(World& world, std::function<void(std::string_view)> handler) {
  state_of(core_of(world)).audience.set_on_warning(std::move(handler));
}

EventReader<std::byte> system_reader(World& world, ComponentId event, std::string_view system) {
  const Component& component = *state_of(core_of(world)).registry.find(event);
  return EventReader<std::byte>{component.events->open_for_system(system).get()};
}

void watch_steps(Schedule& schedule, std::unique_ptr<StepWatcher> watcher) {
  state_of(schedule).step_watchers.push_back(std::move(watcher));
}

HierarchyReader::HierarchyReader(World& world)
    : pairs_(&*resolve(core_of(world), RelationKey<ChildOf>::key).pairs) {}

bool HierarchyReader::update() {
  if (pairs_->insertions() == insertions_ && pairs_->size() == edges_.size()) return false;
  insertions_ = pairs_->insertions();
  edges_.resize(pairs_->size());
  Edge* edge = edges_.data();
  pairs_->members(Side::source).for_each([&](std::uint32_t index) {
    const Link& link = pairs_->link(pairs_->list_at(index, Side::source).first);
    *edge++ = {link.source, link.pair.target};
  });
  return true;
}

}  // namespace vitrine::detail::inline ecs
