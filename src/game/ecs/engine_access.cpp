#include <vitrine/detail/engine_access.hpp>

#include "base/lists.hpp"
#include "game/ecs/schedule/schedule_state.hpp"
#include "game/ecs/type_catalog.hpp"
#include "game/ecs/world_state.hpp"

namespace vitrine::detail::inline ecs {

std::vector<std::string> program_type_names(Role role) {
  return mapped<std::string>(TypeCatalog::all(role), [](auto* key) { return key->type().name; });
}

void set_warning_handler(World& world, std::function<void(std::string_view)> handler) {
  state_of(core_of(world)).audience.set_on_warning(std::move(handler));
}

EventReader<std::byte> system_reader(World& world, ComponentId event, std::string_view system) {
  const Component& component = *state_of(core_of(world)).registry.find(event);
  return EventReader<std::byte>{component.events->open_for_system(system).get()};
}

void watch_steps(Schedule& schedule, std::unique_ptr<StepWatcher> watcher) {
  state_of(schedule).step_watcher = std::move(watcher);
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
