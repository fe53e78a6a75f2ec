#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"

namespace vitrine::detail::inline ecs {
namespace {

void insert_link(WorldState& world, Component& relation, Entity source, Entity target, void* data) {
  relation.pairs->insert(source, target, data);
  if (relation.options.grouped)
    set_now(world, world.registry.group(relation, target), source, ValueSource::fresh());
}

void erase_link(WorldState& world, Component& relation, LinkId id) {
  const Entity source = relation.pairs->link(id).source;
  const Entity target = relation.pairs->link(id).pair.target;
  relation.pairs->erase(id);
  if (relation.options.grouped) remove_now(world, world.registry.group(relation, target), source);
}

// Returns the pair's data, which is no longer in use.
void* unlink(WorldState& world, Component& relation, LinkId id) {
  const Link link = relation.pairs->link(id);
  erase_link(world, relation, id);
  if (relation.options.symmetric && link.source != link.pair.target) {
    erase_link(world, relation, relation.pairs->find(link.pair.target, link.source));
  }
  return link.pair.data;
}

void drop_pair(WorldState& world, Component& relation, LinkId id) {
  void* data = unlink(world, relation, id);
  destroy_values(*relation.type, data);
  relation.pairs->values().give_back(data);
}

void drop_side(WorldState& world, Component& relation, Entity entity, Side side) {
  while (const LinkId id = relation.pairs->list(entity, side).first) drop_pair(world, relation, id);
}

void overwrite_pair(WorldState& world, Component& relation, LinkId id, ValueSource data) {
  void* value = relation.pairs->link(id).pair.data;
  destroy_values(*relation.type, value);
  Cleanup lose_pair{[&] { relation.pairs->values().give_back(unlink(world, relation, id)); }};
  data.construct(*relation.type, value);
  lose_pair.dismiss();
}

bool relate_checked(WorldState& world, Component& relation, Entity source, Entity target,
                    ValueSource data, Outcome outcome) {
  if (!require_entity(world, "relate", relation.name, source) ||
      !require_entity(world, "relate", relation.name, target)) {
    return false;
  }
  if (!data.possible(*relation.type)) {
    report_misuse(world, {"relate<", relation.name, ">: the type cannot be ", data.verb()});
    return false;
  }
  if (world.depth == 0) return relate_now(world, relation, source, target, data);
  enqueue(
      world,
      {.kind = Command::Kind::relate, .entity = source, .target = target, .component = &relation},
      *relation.type, data);
  return outcome == Outcome::unwanted || !relation.options.acyclic || last_pair_will_hold(world);
}

// No code of the user's can run, and one pair is one link.
bool is_simple(const EntityStore& store, const Component& relation) {
  return store.depth == 0 && relation.plain && !relation.options.symmetric &&
         !relation.options.grouped;
}

const Component& relation_by_id(WorldState& world, std::string_view call, ComponentId id) {
  static const Component nothing;
  const Component* relation = require_component(world, call, id, {Role::relation});
  return relation != nullptr ? *relation : nothing;
}

// What is under a prefab is a part of it, which systems must leave alone.
void join_prefab(WorldState& world, const Component& relation, Entity child, Entity parent) {
  Component& prefab = resolve(world, ComponentKey<Prefab>::key);
  if (!world.chunk_of(parent)->archetype->has(prefab) || world.lifecycle.silent() ||
      &relation != &resolve(world, RelationKey<ChildOf>::key)) {
    return;
  }
  const RelationStore& pairs = *relation.pairs;
  std::vector<Entity> parts{child};
  for (std::size_t at = 0; at < parts.size(); ++at) {
    if (world.chunk_of(parts[at])->archetype->has(prefab)) continue;
    set_now(world, prefab, parts[at], ValueSource::fresh());
    pairs.for_each(pairs.list(parts[at], Side::target), Side::target,
                   [&](const Link& link) { parts.push_back(link.source); });
  }
}

}  // namespace

bool relate_now(WorldState& world, Component& relation, Entity source, Entity target,
                ValueSource data) {
  VITRINE_ASSERT(world.alive(source) && world.alive(target), "both ends of a new pair are alive");
  if (relation.options.acyclic &&
      relation.pairs->leads_to(target, source, relation.options.exclusive)) {
    report_refusal(world, {relation.name, ": relating ", to_string(source), " to ",
                           to_string(target), " would make a cycle, so it was not done"});
    return false;
  }
  const Hold hold{world};
  const auto isolation = world.sections.isolate();
  RelationStore& pairs = *relation.pairs;
  if (const LinkId known = pairs.find(source, target)) {
    overwrite_pair(world, relation, known, data);
    return true;
  }
  void* value = pairs.values().make([&](void* slot) { data.construct(*relation.type, slot); });
  const bool both_ways = relation.options.symmetric && source != target;
  if (relation.options.exclusive) {
    drop_side(world, relation, source, Side::source);
    if (both_ways) drop_side(world, relation, target, Side::source);
  }
  insert_link(world, relation, source, target, value);
  if (both_ways) insert_link(world, relation, target, source, value);
  if (relation.options.acyclic) join_prefab(world, relation, source, target);
  return true;
}

void unrelate_now(WorldState& world, Component& relation, Entity source, Entity target) {
  const Hold hold{world};
  const auto isolation = world.sections.isolate();
  while (const LinkId id = relation.pairs->find(source, target)) drop_pair(world, relation, id);
}

void unrelate_all_now(WorldState& world, Component& relation) {
  const Hold hold{world};
  const auto isolation = world.sections.isolate();
  if (!relation.options.grouped) return drop_all_pairs(relation);
  relation.pairs->members(Side::source).for_each([&](std::uint32_t index) {
    drop_side(world, relation, world.index.at(index), Side::source);
  });
}

void drop_all_pairs(Component& relation) {
  RelationStore& pairs = *relation.pairs;
  if (relation.size != 0) {
    pairs.members(Side::source).for_each([&](std::uint32_t index) {
      pairs.for_each(pairs.list_at(index, Side::source), Side::source, [&](const Link& link) {
        if (relation.options.symmetric && link.pair.target < link.source) return;
        destroy_values(*relation.type, link.pair.data);
        pairs.values().give_back(link.pair.data);
      });
    });
  }
  pairs.clear();
}

void drop_pairs_of(WorldState& world, Component& relation, Entity entity) {
  drop_side(world, relation, entity, Side::source);
  drop_side(world, relation, entity, Side::target);
}

bool set_parent_now(WorldState& world, Entity child, Entity parent, std::size_t position) {
  Component& child_of = resolve(world, RelationKey<ChildOf>::key);
  if (!parent) {
    unrelate_now(world, child_of, child, {});
    return true;
  }
  const bool was_there = child_of.pairs->find(child, parent) != no_link;
  if (!relate_now(world, child_of, child, parent, ValueSource::fresh())) return false;
  if (!was_there && position == World::last_child) return true;
  // An observer may have taken it away again.
  if (const LinkId link = child_of.pairs->find(child, parent))
    child_of.pairs->move_to(link, position);
  return true;
}

bool add_pair(Core& core, Component& relation, Entity source, Entity target, void* data,
              Outcome outcome) {
  WorldState& world = state_of(core);
  RelationStore& pairs = *relation.pairs;
  if (is_simple(world, relation) && !relation.options.acyclic && world.alive(source) &&
      world.alive(target) &&
      pairs.find(source, relation.options.exclusive ? Entity{} : target) == no_link) [[likely]] {
    void* value = pairs.values().take();
    copy_bytes(value, data, relation.size);
    pairs.insert(source, target, value);
    return true;
  }
  return relate_checked(world, relation, source, target, ValueSource::moved(data), outcome);
}

bool set_parent(Core& core, Entity child, Entity parent, std::size_t position, Outcome outcome) {
  WorldState& world = state_of(core);
  for (const Entity entity : {child, parent ? parent : child}) {
    if (!require_entity(world, "set_parent", type_of<ChildOf>().name, entity)) return false;
  }
  if (world.depth == 0) return set_parent_now(world, child, parent, position);
  enqueue(world, {.kind = Command::Kind::set_parent,
                  .entity = child,
                  .target = parent,
                  .component = &resolve(world, RelationKey<ChildOf>::key),
                  .number = position});
  return outcome == Outcome::unwanted || last_pair_will_hold(world);
}

void remove_pairs(Core& core, Component& relation, Entity source, Entity target) {
  WorldState& world = state_of(core);
  RelationStore& pairs = *relation.pairs;
  if (is_simple(world, relation) && target) {
    if (const LinkId id = pairs.find(source, target)) [[likely]] {
      pairs.values().give_back(pairs.link(id).pair.data);
      return pairs.erase(id);
    }
  }
  if (!exists_or_promised(world, source)) return;
  if (world.depth == 0) return unrelate_now(world, relation, source, target);
  enqueue(world, {.kind = Command::Kind::unrelate,
                  .entity = source,
                  .target = target,
                  .component = &relation});
}

void remove_all_pairs(Core& core, Component& relation) {
  WorldState& world = state_of(core);
  if (world.depth == 0) return unrelate_all_now(world, relation);
  enqueue(world, {.kind = Command::Kind::unrelate_all, .component = &relation});
}

void* find_pair_data(const Component& relation, Entity source, Entity target) {
  const LinkId id = relation.pairs ? relation.pairs->find(source, target) : no_link;
  return id != no_link ? relation.pairs->link(id).pair.data : nullptr;
}

Entity first_target(const Component& relation, Entity source) {
  const LinkId id = relation.pairs ? relation.pairs->find(source, {}) : no_link;
  return id != no_link ? relation.pairs->link(id).pair.target : Entity{};
}

}  // namespace vitrine::detail::inline ecs

namespace vitrine {

Relatives::Relatives(detail::Core& core, const detail::Component& relation, Entity entity,
                     detail::Side far_side)
    : core_(&core), store_(relation.pairs.get()), entity_(entity), far_side_(far_side) {}

Relatives::Iterator Relatives::begin() const {
  return {*this, *core_,
          store_ != nullptr ? store_->list(entity_, opposite(far_side_)).first : detail::no_link};
}

std::size_t Relatives::size() const {
  return store_ != nullptr ? store_->list(entity_, opposite(far_side_)).size : 0;
}

std::vector<Entity> Relatives::to_vector() const {
  std::vector<Entity> all;
  all.reserve(size());
  for (const Entity entity : *this) all.push_back(entity);
  return all;
}

bool World::set_parent(Entity child, Entity parent, std::size_t position) {
  return detail::set_parent(*core_, child, parent, position, detail::Outcome::wanted);
}

bool World::relate(Entity source, ComponentId relation, Entity target, void* data) {
  detail::WorldState& world = detail::state_of(*core_);
  detail::Component* component =
      detail::require_component(world, "relate", relation, {Role::relation});
  return component != nullptr &&
         detail::relate_checked(
             world, *component, source, target,
             data != nullptr ? detail::ValueSource::moved(data) : detail::ValueSource::fresh(),
             detail::Outcome::wanted);
}

void World::unrelate(Entity source, ComponentId relation, Entity target) {
  detail::WorldState& world = detail::state_of(*core_);
  if (detail::Component* component =
          detail::require_component(world, "unrelate", relation, {Role::relation})) {
    detail::remove_pairs(world, *component, source, target);
  }
}

void* World::relation(Entity source, ComponentId relation, Entity target) {
  return detail::find_pair_data(
      detail::relation_by_id(detail::state_of(*core_), "relation", relation), source, target);
}

Relatives World::targets(Entity source, ComponentId relation) const {
  return {*core_, detail::relation_by_id(detail::state_of(*core_), "targets", relation), source,
          detail::Side::target};
}

Relatives World::sources(Entity target, ComponentId relation) const {
  return {*core_, detail::relation_by_id(detail::state_of(*core_), "sources", relation), target,
          detail::Side::source};
}

}  // namespace vitrine
