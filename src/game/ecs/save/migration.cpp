// Carries values over to a type that was redefined. Unlike loading a save, it cannot fail: what
// does not fit keeps the new type's initial value.
#include "game/value/migration.hpp"
#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"

namespace vitrine::detail::inline ecs {

void migrate_values(WorldState& world, Component& from, Component& to) {
  const Hold hold{world};
  const auto filling = world.lifecycle.fill();
  value::Migration<value::LiveType> migration;
  static_cast<void>(migration.match(*from.type, *to.type));
  value::SharedObjects shared;
  const auto carry = [&](void* source, void* target) {
    if (source != nullptr && target != nullptr)
      migration.assign({*from.type, source}, target, shared);
  };
  if (from.events) return from.events->clear();
  if (from.pairs) {
    for (const Link* link : from.pairs->in_order(from.options.exclusive)) {
      const Entity target = link->pair.target;
      if (to.options.acyclic && to.pairs->leads_to(target, link->source, to.options.exclusive))
        continue;
      if (to.options.symmetric && to.pairs->find(link->source, target) != no_link) continue;
      relate_now(world, to, link->source, target, ValueSource::fresh());
      carry(link->pair.data, to.pairs->link(to.pairs->find(link->source, target)).pair.data);
    }
    return unrelate_all_now(world, from);
  }
  std::vector<Entity> holders;
  if (from.has_resource) holders.emplace_back();
  for_each_holder(world, from, [&](Entity entity, const void*) { holders.push_back(entity); });
  for (const Entity entity : holders) {
    set_now(world, to, entity, ValueSource::fresh());
    carry(value_of(world, from, entity), value_of(world, to, entity));
    remove_now(world, from, entity);
  }
}

}  // namespace vitrine::detail::inline ecs
