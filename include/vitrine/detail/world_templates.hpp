// World's templates. Apart from get and spawn, each only names its types to the compiled core.
#pragma once

#include <vitrine/world.hpp>

#include <memory>
#include <new>
#include <tuple>
#include <type_traits>
#include <utility>

namespace vitrine {
namespace detail::inline ecs {

enum class Moment : std::uint8_t { added, set, removed };

class Observer {
 public:
  virtual ~Observer() = default;
  virtual void notify(Entity entity, void* value) = 0;
};

template <class T, class F>
class ObserverOf final : public Observer {
  static_assert(std::is_invocable_v<F&, Entity, T&>, "an observer takes (vitrine::Entity, T&)");

 public:
  explicit ObserverOf(F function) : function_(std::move(function)) {}
  void notify(Entity entity, void* value) override { function_(entity, *static_cast<T*>(value)); }

 private:
  F function_;
};

template <class F>
class RawObserver final : public Observer {
 public:
  explicit RawObserver(F function) : function_(std::move(function)) {}
  void notify(Entity entity, void* value) override { function_(entity, value); }

 private:
  F function_;
};

ObserverId add_observer(Core& core, ComponentId component, Moment moment,
                        std::unique_ptr<Observer> observer);

using Construct = void (*)(void* context, void* target);
using EntityEdit = void (*)(World& world, Entity entity, void* value);

ComponentId id_of(const Component& component);
void* emplace_value(Core& core, Component& component, Entity entity, Construct construct,
                    void* context);
// Calls `edit` with the moved value: now, or in its turn when the running loop ends.
void edit_in_turn(Core& core, std::string_view call, Entity entity, EntityEdit edit,
                  const TypeInfo& type, void* value);
void report_missing_instance(Core& core, const TypeKey& key, Entity entity, std::size_t index);
// Whether the caller wants to know if a queued pair will be refused, which takes a look at the
// queue.
enum class Outcome : bool { unwanted, wanted };
bool add_pair(Core& core, Component& relation, Entity source, Entity target, void* data,
              Outcome outcome);
bool set_parent(Core& core, Entity child, Entity parent, std::size_t position, Outcome outcome);
void remove_pairs(Core& core, Component& relation, Entity source, Entity target);
void remove_all_pairs(Core& core, Component& relation);
void* find_pair_data(const Component& relation, Entity source, Entity target);
Entity first_target(const Component& relation, Entity source);
void instantiate_copies(Core& core, Entity prefab, const Signature& overrides,
                        const void* const* values, std::span<Entity> roots);
void* find_resource(Core& core, const TypeKey& key, Access access);
void* require_resource(Core& core, const TypeKey& key, Access access);
void send_event(Core& core, Component& event, void* value);
ObserverId add_observer(Core& core, Component& component, Moment moment,
                        std::unique_ptr<Observer> observer);

template <class T>
VITRINE_INLINE void place(Chunk& chunk, std::uint32_t column, std::uint32_t row, T& value) {
  if constexpr (!is_tag<T>) {
    ::new (static_cast<void*>(chunk.columns[column] + row * sizeof(T))) T(std::move(value));
  }
}

template <class... Ts>
inline constexpr bool plain_to_place =
    ((in_table<Ts> && std::is_nothrow_move_constructible_v<Ts>)&&...);

// Spawns what a generator of spawn_n returned.
template <class T>
struct Generated {
  static constexpr const Signature& signature = SignatureOf<T>::value;
  VITRINE_INLINE static void spawn(World& world, T&& component) {
    world.spawn(std::move(component));
  }
};

template <class Tuple, class... Ts>
struct GeneratedTuple {
  static constexpr const Signature& signature = SignatureOf<std::decay_t<Ts>...>::value;
  VITRINE_INLINE static void spawn(World& world, Tuple&& components) {
    spawn(world, std::move(components), std::index_sequence_for<Ts...>{});
  }
  template <std::size_t... Is>
  VITRINE_INLINE static void spawn(World& world, Tuple&& components, std::index_sequence<Is...>) {
    world.spawn(std::forward<Ts>(std::get<Is>(components))...);
  }
};

template <class... Ts>
struct Generated<std::tuple<Ts...>> : GeneratedTuple<std::tuple<Ts...>, Ts...> {};
template <class A, class B>
struct Generated<std::pair<A, B>> : GeneratedTuple<std::pair<A, B>, A, B> {};

template <class... Ts>
constexpr bool check_components() {
  static_assert(distinct<Ts...>,
                "an entity has each component type only once; for several, use vitrine::Many");
  static_assert(!(std::is_same_v<Ts, Entity> || ...),
                "vitrine::Entity is not a component; wrap it in a struct");
  static_assert(!(std::is_same_v<Ts, ComponentId> || ...),
                "a vitrine::ComponentId is not a component; use World::add");
  return true;
}

// The core can copy only what reflection knows to be copyable. These two copy the rest themselves.
template <class... Ts>
void spawn_copies_of(World& world, Core& core, std::size_t count, Entity* handles,
                     const Ts&... components) {
  static_assert(check_components<Ts...>());
  if constexpr ((Copyable<Ts> && ...)) {
    const void* const values[] = {std::addressof(components)..., nullptr};
    spawn_copies(core, SignatureOf<Ts...>::value, values, count, handles);
  } else if constexpr ((std::is_copy_constructible_v<Ts> && ...)) {
    for (std::size_t made = 0; made < count; ++made) {
      const Entity entity = world.spawn(components...);
      if (handles != nullptr) handles[made] = entity;
    }
  } else {
    static_assert(sizeof...(Ts) == 0,
                  "spawn_n copies its components; for move-only ones, pass a generator");
  }
}

template <class... Ts>
void instantiate_with(World& world, Core& core, Entity prefab, std::span<Entity> roots,
                      const Ts&... overrides) {
  static_assert(check_components<Ts...>());
  if constexpr ((Copyable<Ts> && ...)) {
    const void* const values[] = {std::addressof(overrides)..., nullptr};
    instantiate_copies(core, prefab, SignatureOf<Ts...>::value, values, roots);
  } else {
    instantiate_copies(core, prefab, SignatureOf<>::value, nullptr, roots);
    for (const Entity root : roots) world.set(root, overrides...);
  }
}

}  // namespace detail::inline ecs

template <class... Ts>
VITRINE_INLINE Entity World::spawn(Ts... components) {
  static_assert(detail::check_components<Ts...>());
  constexpr const detail::Signature& signature = detail::SignatureOf<Ts...>::value;
  detail::Core& core = *core_;
  if constexpr (detail::plain_to_place<Ts...>) {
    const auto* plan = static_cast<const detail::SpawnPlan*>(core.keys.find(signature).object);
    if (plan != nullptr && core.depth == 0) [[likely]] {
      detail::Chunk& chunk = **plan->open_chunk;
      const std::uint32_t row = chunk.count;
      Entity entity;
      if (row < chunk.capacity && core.entities.try_take(entity)) [[likely]] {
        [[maybe_unused]] const std::uint32_t* column = plan->columns;
        (detail::place(chunk, *column++, row, components), ...);
        chunk.entities[row] = entity;
        chunk.count = row + 1;
        core.entities.record(entity.index()) = {entity, chunk.id, row};
        ++core.entities.alive;
        return entity;
      }
    }
  }
  void* const values[] = {std::addressof(components)..., nullptr};
  return detail::spawn_values(core, signature, values);
}

template <class... Ts>
void World::spawn_n(std::size_t count, const Ts&... components) {
  detail::spawn_copies_of(*this, *core_, count, nullptr, components...);
}

template <class... Ts>
void World::spawn_n(std::span<Entity> handles, const Ts&... components) {
  detail::spawn_copies_of(*this, *core_, handles.size(), handles.data(), components...);
}

template <std::invocable<std::size_t> F>
void World::spawn_n(std::size_t count, F generator) {
  using Components = std::remove_cvref_t<std::invoke_result_t<F&, std::size_t>>;
  detail::reserve_rows(*core_, detail::Generated<Components>::signature, count, false);
  for (std::size_t index = 0; index < count; ++index) {
    detail::Generated<Components>::spawn(*this, Components(generator(index)));
  }
}

VITRINE_INLINE bool World::alive(Entity entity) const {
  return core_->entities.chunk_of(entity, core_->entities.record_of(entity)) != nullptr;
}

template <class... Ts>
void World::set(Entity entity, Ts... components) {
  static_assert(detail::check_components<Ts...>());
  // An observer of one may destroy the entity before the next.
  [[maybe_unused]] const bool may_die = sizeof...(Ts) > 1 && alive(entity);
  ((may_die && !alive(entity)
        ? void()
        : detail::set_value(*core_, detail::resolve(*core_, detail::ComponentKey<Ts>::key), entity,
                            std::addressof(components))),
   ...);
}

template <class T, class... Args>
T& World::emplace(Entity entity, Args&&... arguments) {
  static_assert(component_options<T>.storage == Storage::stable,
                "emplace needs a component with vitrine::Storage::stable; for others, use set");
  auto build = [&](void* target) { ::new (target) T(std::forward<Args>(arguments)...); };
  const detail::Construct construct = [](void* context, void* target) {
    (*static_cast<decltype(build)*>(context))(target);
  };
  return *static_cast<T*>(detail::emplace_value(
      *core_, detail::resolve(*core_, detail::ComponentKey<T>::key), entity, construct, &build));
}

template <class... Ts>
void World::remove(Entity entity) {
  static_assert(detail::check_components<Ts...>());
  (detail::remove_value(*core_, detail::resolve(*core_, detail::ComponentKey<Ts>::key), entity),
   ...);
}

template <class... Ts>
VITRINE_INLINE bool World::has(Entity entity) const {
  static_assert(sizeof...(Ts) != 0, "has needs a component type");
  return ((detail::lookup<const Ts, false>(*core_, entity) != nullptr) && ...);
}

template <class T>
VITRINE_INLINE T& World::get(Entity entity) {
  return *detail::lookup<T, true>(*core_, entity);
}

template <class T>
VITRINE_INLINE const T& World::get(Entity entity) const {
  return *detail::lookup<const T, true>(*core_, entity);
}

template <class T>
VITRINE_INLINE T* World::try_get(Entity entity) {
  return detail::lookup<T, false>(*core_, entity);
}

template <class T>
VITRINE_INLINE const T* World::try_get(Entity entity) const {
  return detail::lookup<const T, false>(*core_, entity);
}

template <class T, class F>
void World::get_each(std::span<const Entity> entities, F body) {
  const detail::DeferScope scope{*core_};
  void* values[detail::gather_batch];
  while (!entities.empty()) {
    detail::gather_values(*core_, detail::ComponentKey<T>::key, entities.data(), entities.size(),
                          detail::access_of<T>, values);
    const std::size_t count =
        entities.size() < detail::gather_batch ? entities.size() : detail::gather_batch;
    for (std::size_t at = 0; at < count; ++at) {
      if constexpr (std::is_invocable_v<F&, T&>) {
        body(*static_cast<T*>(values[at]));
      } else {
        body(entities[at], *static_cast<T*>(values[at]));
      }
    }
    entities = entities.subspan(count);
  }
}

template <class T>
void World::append(Entity entity, T instance) {
  const detail::EntityEdit edit = [](World& world, Entity owner, void* value) {
    if (Many<T>* many = world.try_get<Many<T>>(owner)) {
      const auto scope = world.defer();
      many->items.push_back(std::move(*static_cast<T*>(value)));
      return;
    }
    Many<T> first;
    first.items.push_back(std::move(*static_cast<T*>(value)));
    world.set(owner, std::move(first));
  };
  detail::edit_in_turn(*core_, "append", entity, edit, type_of<T>(), std::addressof(instance));
}

template <class T>
std::span<T> World::instances(Entity entity) {
  using Holder =
      std::conditional_t<std::is_const_v<T>, const Many<std::remove_const_t<T>>, Many<T>>;
  Holder* many = try_get<Holder>(entity);
  return many != nullptr ? std::span<T>{many->items} : std::span<T>{};
}

template <class T>
void World::remove_instance(Entity entity, std::size_t index) {
  const detail::EntityEdit edit = [](World& world, Entity owner, void* value) {
    const std::size_t position = *static_cast<std::size_t*>(value);
    Many<T>* many = world.try_get<Many<T>>(owner);
    if (many == nullptr || position >= many->items.size()) {
      detail::report_missing_instance(*world.core_, detail::ComponentKey<Many<T>>::key, owner,
                                      position);
    } else if (many->items.size() == 1) {
      world.remove<Many<T>>(owner);
    } else {
      const auto scope = world.defer();
      many->items.erase(many->items.begin() + static_cast<std::ptrdiff_t>(position));
    }
  };
  if (exists(entity))
    detail::edit_in_turn(*core_, "remove_instance", entity, edit, type_of<std::size_t>(), &index);
}

template <class R>
bool World::relate(Entity source, Entity target, R data) {
  return detail::add_pair(*core_, detail::resolve(*core_, detail::RelationKey<R>::key), source,
                          target, std::addressof(data), detail::Outcome::wanted);
}

template <class R>
void World::unrelate(Entity source, Entity target) {
  detail::remove_pairs(*core_, detail::resolve(*core_, detail::RelationKey<R>::key), source,
                       target);
}

template <class R>
void World::unrelate_all() {
  detail::remove_all_pairs(*core_, detail::resolve(*core_, detail::RelationKey<R>::key));
}

template <class R>
bool World::related(Entity source, Entity target) const {
  return detail::find_pair_data(detail::peek_component(*core_, detail::RelationKey<R>::key), source,
                                target) != nullptr;
}

template <class R>
R* World::relation(Entity source, Entity target) {
  return static_cast<R*>(detail::find_pair_data(
      detail::peek_component(*core_, detail::RelationKey<R>::key), source, target));
}

template <class R>
Entity World::target(Entity source) const {
  return detail::first_target(detail::peek_component(*core_, detail::RelationKey<R>::key), source);
}

template <class R>
Relatives World::targets(Entity source) const {
  return {*core_, detail::peek_component(*core_, detail::RelationKey<R>::key), source,
          detail::Side::target};
}

template <class R>
Relatives World::sources(Entity target) const {
  return {*core_, detail::peek_component(*core_, detail::RelationKey<R>::key), target,
          detail::Side::source};
}

template <class... Ts>
Entity World::variant(Entity base, Ts... overrides) {
  const Entity entity = prefab(std::move(overrides)...);
  relate<VariantOf>(entity, base);
  return entity;
}

template <class... Ts>
Entity World::instantiate(Entity prefab, const Ts&... overrides) {
  Entity root;
  detail::instantiate_with(*this, *core_, prefab, {&root, 1}, overrides...);
  return root;
}

template <class... Ts>
std::vector<Entity> World::instantiate_n(std::size_t count, Entity prefab, const Ts&... overrides) {
  std::vector<Entity> roots(count);
  detail::instantiate_with(*this, *core_, prefab, roots, overrides...);
  return roots;
}

template <class T>
void World::set_resource(T value) {
  detail::set_value(*core_, detail::resolve(*core_, detail::ResourceKey<T>::key), {},
                    std::addressof(value));
}

template <class T>
T& World::resource() {
  return *static_cast<T*>(
      detail::require_resource(*core_, detail::ResourceKey<T>::key, detail::access_of<T>));
}

template <class T>
T* World::try_resource() {
  return static_cast<T*>(
      detail::find_resource(*core_, detail::ResourceKey<T>::key, detail::access_of<T>));
}

template <class T>
const T& World::resource() const {
  return const_cast<World*>(this)->resource<const T>();
}

template <class T>
const T* World::try_resource() const {
  return const_cast<World*>(this)->try_resource<const T>();
}

template <class T>
void World::remove_resource() {
  detail::remove_value(*core_, detail::resolve(*core_, detail::ResourceKey<T>::key), {});
}

template <class E>
void World::send(E event) {
  detail::send_event(*core_, detail::resolve(*core_, detail::EventKey<E>::key),
                     std::addressof(event));
}

template <class E>
EventReader<E> World::reader(detail::CallSite site) {
  return EventReader<E>{
      detail::open_cursor(*core_, detail::resolve(*core_, detail::EventKey<E>::key), site)};
}

template <class T, class F>
ObserverId World::on_add(F observer) {
  return detail::add_observer(*core_, detail::resolve(*core_, detail::ComponentKey<T>::key),
                              detail::Moment::added,
                              std::make_unique<detail::ObserverOf<T, F>>(std::move(observer)));
}

template <class T, class F>
ObserverId World::on_set(F observer) {
  return detail::add_observer(*core_, detail::resolve(*core_, detail::ComponentKey<T>::key),
                              detail::Moment::set,
                              std::make_unique<detail::ObserverOf<T, F>>(std::move(observer)));
}

template <class T, class F>
ObserverId World::on_remove(F observer) {
  return detail::add_observer(*core_, detail::resolve(*core_, detail::ComponentKey<T>::key),
                              detail::Moment::removed,
                              std::make_unique<detail::ObserverOf<T, F>>(std::move(observer)));
}

template <class F>
ObserverId World::on_add(ComponentId component, F observer) {
  return detail::add_observer(*core_, component, detail::Moment::added,
                              std::make_unique<detail::RawObserver<F>>(std::move(observer)));
}

template <class F>
ObserverId World::on_set(ComponentId component, F observer) {
  return detail::add_observer(*core_, component, detail::Moment::set,
                              std::make_unique<detail::RawObserver<F>>(std::move(observer)));
}

template <class F>
ObserverId World::on_remove(ComponentId component, F observer) {
  return detail::add_observer(*core_, component, detail::Moment::removed,
                              std::make_unique<detail::RawObserver<F>>(std::move(observer)));
}

template <class T, Role R>
ComponentId World::id() {
  return detail::id_of(detail::resolve(*core_, detail::KeyOf<std::remove_const_t<T>, R>::key));
}

template <class... Ts>
void World::reserve(std::size_t count) {
  static_assert(detail::check_components<Ts...>());
  detail::reserve_rows(*core_, detail::SignatureOf<Ts...>::value, count, true);
}

}  // namespace vitrine
