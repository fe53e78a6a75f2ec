// A Source over an EnTT registry. A snapshot has one table that lists the entities, and one Pool
// for each of EnTT's, copied page by page.
#pragma once

#include <vitrine/detail/entt_pools.hpp>
#include <vitrine/snapshot_writer.hpp>
#include <vitrine/source.hpp>

#include <array>
#include <vector>

namespace vitrine::detail {

template <class Registry>
class EnttSource final : public Source {
  using Pool = EnttPool<Registry>;
  using Id = typename Pool::Id;
  using Set = typename Pool::Set;
  using Traits = entt::entt_traits<Id>;

 public:
  template <class... Components>
  EnttSource(Registry& registry, entt::type_list<Components...>) : registry_(registry) {
    (pools_.template list<std::remove_const_t<Components>>(), ...);
  }

  SourceInfo info() override { return {.library = "EnTT", .world = {}, .editable = true}; }

  Result<Snapshot> snapshot() override {
    const std::deque<Pool>& pools = declare_components();
    writer_.begin_table({}, alive_count());
    for (std::size_t first = 0; first < alive_count(); first += batch_.size()) {
      const std::size_t count = (std::min)(batch_.size(), alive_count() - first);
      writer_.add_rows(to_entities(entities().data() + first, count), {});
    }
    for (ComponentIndex index = 0; index < pools.size(); ++index) {
      const Set* set = registry_.storage(pools[index].id);
      if (!set || set->empty()) continue;
      writer_.begin_pool(index, set->size());
      each_run(pools[index], *set, batch_.size(),
               [&](const Id* ids, const void* objects, std::size_t count) {
                 writer_.add_pool_rows(count, to_entities(ids, count).data(), nullptr, objects);
               });
    }
    return writer_.finish();
  }

  Result<Snapshot> snapshot_of(std::span<const Entity> wanted) override {
    const std::deque<Pool>& pools = declare_components();
    std::vector<Entity> living;
    for (const Entity entity : wanted) {
      if (alive(entity)) living.push_back(entity);
    }
    writer_.begin_table({});
    writer_.add_rows(living, {});
    for (ComponentIndex index = 0; index < pools.size(); ++index) {
      const Set* set = registry_.storage(pools[index].id);
      if (!set) continue;
      writer_.begin_pool(index);
      for (const Entity& entity : living) {
        if (!set->contains(to_id(entity))) continue;
        writer_.add_pool_rows(1, &entity, nullptr, get({entity, index, {}}));
      }
    }
    return writer_.finish();
  }

  void release_memory() override { writer_.release_memory(); }

  Census census() override {
    Census census;
    census.entities = alive_count();
    census.bytes = bytes_of(entities(), 0);
    for (const Pool& pool : pools_.refreshed(registry_)) {
      const Set* set = registry_.storage(pool.id);
      if (!set) continue;
      census.bytes += bytes_of(*set, pool.page_size == 0 ? 0 : pool.type->size);
      if (pool.type->trivial && set->contiguous()) {
        census.components += set->size();
        continue;
      }
      each_run(pool, *set, set->size(), [&](const Id*, const void* objects, std::size_t count) {
        census.components += count;
        if (objects && !pool.type->trivial) census.runs.push_back({pool.type, objects, count});
      });
    }
    return census;
  }

  bool alive(Entity entity) override { return fits(entity) && registry_.valid(to_id(entity)); }

  std::optional<SourceComponent> find_component(std::string_view name, Role role) override {
    const std::deque<Pool>& pools = pools_.refreshed(registry_);
    for (std::size_t index = 0; role == Role::component && index < pools.size(); ++index) {
      if (pools[index].name == name) return SourceComponent{index, pools[index].type};
    }
    return std::nullopt;
  }

  bool has(const ComponentSlot& slot) override {
    const Set* set = set_of(slot);
    return set && set->contains(to_id(slot.entity));
  }

  void* get(const ComponentSlot& slot) override {
    if (pools_[slot.component].page_size == 0 || !has(slot)) return nullptr;
    return set_of(slot)->value(to_id(slot.entity));
  }

  void changed(const ComponentSlot& slot) override {
    if (const auto patch = pools_[slot.component].patch) patch(registry_, to_id(slot.entity));
  }

  Status add(const ComponentSlot& slot, void* object) override {
    const Pool& pool = pools_[slot.component];
    if (pool.stand_in) return not_listed(pool);
    if (!pool.emplace) return Error{pool.name + " cannot be added, because it cannot be moved"};
    pool.emplace(registry_, to_id(slot.entity), object);
    return {};
  }

  Status remove(const ComponentSlot& slot) override {
    const Pool& pool = pools_[slot.component];
    if (pool.stand_in) return not_listed(pool);
    if (Set* set = set_of(slot)) set->remove(to_id(slot.entity));
    return {};
  }

  Result<Entity> spawn() override { return to_entity(registry_.create()); }

  Result<Entity> clone(Entity entity) override {
    const Id original = to_id(entity);
    const Id copy = registry_.create();
    for (const Pool& pool : pools_.refreshed(registry_)) {
      Set* set = registry_.storage(pool.id);
      // A listener may already have given the copy this component.
      if (!set || !set->contains(original) || set->contains(copy)) continue;
      if (set->push(copy, set->value(original)) == set->end()) {
        registry_.destroy(copy);
        return Error{"cannot clone " + to_string(entity) + ": " + pool.name + " cannot be copied"};
      }
    }
    return to_entity(copy);
  }

  Status destroy(Entity entity) override {
    registry_.destroy(to_id(entity));
    return {};
  }

  void revive(std::span<const Entity> destroyed) override {
    for (const Entity entity : destroyed) {
      if (!fits(entity) || entity.index() >= entities().size()) continue;
      const Id id = to_id(entity);
      const bool in_use =
          registry_.valid(Traits::construct(Traits::to_entity(id), registry_.current(id)));
      if (!in_use) static_cast<void>(registry_.create(id));
    }
  }

 private:
  static bool fits(Entity entity) {
    return entity.index() < Traits::entity_mask && entity.generation() < Traits::version_mask;
  }
  static Id to_id(Entity entity) {
    return Traits::construct(static_cast<typename Traits::entity_type>(entity.index()),
                             static_cast<typename Traits::version_type>(entity.generation()));
  }
  static Entity to_entity(Id id) {
    return {static_cast<std::uint32_t>(Traits::to_entity(id)),
            static_cast<std::uint32_t>(Traits::to_version(id))};
  }
  std::span<const Entity> to_entities(const Id* ids, std::size_t count) {
    std::transform(ids, ids + count, batch_.begin(), [](Id id) { return to_entity(id); });
    return {batch_.data(), count};
  }

  static Error not_listed(const Pool& pool) {
    return {pool.name + " cannot be edited; add it to the types that the game's EnttProbe lists"};
  }

  static std::size_t bytes_of(const Set& set, std::size_t object_size) {
    return (set.extent() + set.size()) * sizeof(Id) + set.capacity() * object_size;
  }

  auto& entities() { return registry_.template storage<Id>(); }
  std::size_t alive_count() { return entities().free_list(); }
  Set* set_of(const ComponentSlot& slot) { return registry_.storage(pools_[slot.component].id); }

  const std::deque<Pool>& declare_components() {
    writer_.discard();
    const std::deque<Pool>& pools = pools_.refreshed(registry_);
    for (const Pool& pool : pools) {
      SchemaComponent component;
      component.name = pool.name;
      component.storage = Storage::sparse;
      writer_.add_component(*pool.type, std::move(component));
    }
    return pools;
  }

  // Runs end at a page's end, and at the holes that a pool with stable addresses keeps.
  template <class Visit>
  static void each_run(const Pool& pool, const Set& set, std::size_t longest, Visit visit) {
    const Id* ids = set.data();
    for (std::size_t first = 0; first < set.size();) {
      std::size_t end = (std::min)(set.size(), first + longest);
      if (pool.page_size != 0) end = (std::min)(end, (first / pool.page_size + 1) * pool.page_size);
      if (!set.contiguous()) {
        const auto is_hole = [](Id id) { return id == entt::tombstone; };
        end = static_cast<std::size_t>(std::find_if(ids + first, ids + end, is_hole) - ids);
      }
      if (end != first) visit(ids + first, object_at(pool, set, first), end - first);
      first = (std::max)(end, first + 1);
    }
  }

  static const void* object_at(const Pool& pool, const Set& set, std::size_t position) {
    if (pool.page_size == 0) return nullptr;
    return static_cast<const std::byte*>(pool.page(set, position / pool.page_size)) +
           position % pool.page_size * pool.type->size;
  }

  Registry& registry_;
  EnttPools<Registry> pools_;  // Before the writer, which its types must outlive.
  SnapshotWriter writer_;
  std::array<Entity, 1024> batch_;
};

}  // namespace vitrine::detail
