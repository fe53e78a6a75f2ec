#pragma once

#include <vitrine/component.hpp>
#include <vitrine/detail/core.hpp>
#include <vitrine/entity.hpp>
#include <vitrine/executor.hpp>
#include <vitrine/handles.hpp>
#include <vitrine/query.hpp>
#include <vitrine/runtime_type.hpp>
#include <vitrine/scope.hpp>
#include <vitrine/snapshot.hpp>
#include <vitrine/status.hpp>
#include <vitrine/system_info.hpp>
#include <vitrine/world_listener.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine {

class World;
namespace detail::inline ecs {
Core& core_of(World& world);
}
namespace probing {
class WorldSource;
}

using MisuseHandler = void (*)(std::string_view message);

struct WorldOptions {
  // For components, entities, pairs, events and commands. The default is operator new.
  std::pmr::memory_resource* memory = nullptr;
  // The default is one ThreadPool that all Worlds share.
  Executor* executor = nullptr;
  // Hears of each misuse, and may throw. If it returns, the call does nothing, or ends the program
  // where it would have to return a reference. The default prints the message and ends the program.
  MisuseHandler on_misuse = nullptr;
  // The widest that loops may use.
  InstructionSet instruction_set = InstructionSet::avx512;
};

struct WorldStats {
  std::size_t entities = 0;
  std::size_t components = 0;  // instances
  std::size_t archetypes = 0;  // non-empty ones
  std::size_t empty_archetypes = 0;
  std::size_t pairs = 0;
  std::size_t component_bytes = 0;  // sizeof each instance, without what it points to
  std::size_t reserved_bytes = 0;   // taken from the memory resource
};

// What became of an entity that World::merge brought in.
struct MergedEntity {
  Entity saved;
  Entity live;
};

// The values of one type that World::restore could not bring back whole.
struct Unrestored {
  ComponentId component = ComponentId::none;
  std::size_t kept = 0;  // They were still there, and what could not go back is as it was.
  // Those that had lost the value, and got a default one if there is such a thing. For a pair it is
  // the source, and for a resource or an event a default Entity.
  std::vector<Entity> lost{};
  std::string message{};  // The type, the reason, and the above.
};

// Entities and their components.
//
// Inside a loop, an observer or a component's destructor, structural changes (spawn, destroy, add,
// remove, relate) are queued, and take effect in order when the outermost one ends. A reference to
// a table component lasts until the next structural change takes effect. A change to an entity that
// has been destroyed is dropped.
class World {
 public:
  World() : World(WorldOptions{}) {}
  explicit World(const WorldOptions& options);
  // Queries, readers and Refs follow the move. The World moved from may only be destroyed or
  // assigned.
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  // ---- Entities

  template <class... Ts>
  Entity spawn(Ts... components);
  // `count` entities with copies of the components.
  template <class... Ts>
  void spawn_n(std::size_t count, const Ts&... components);
  // As many as `handles` has room for.
  template <class... Ts>
  void spawn_n(std::span<Entity> handles, const Ts&... components);
  // generator(index) returns one component, or a std::tuple or std::pair of them.
  template <std::invocable<std::size_t> F>
  void spawn_n(std::size_t count, F generator);

  // False if the entity was dead already.
  bool destroy(Entity entity);
  // Destroys every entity. Resources, observers and memory stay.
  void clear();
  [[nodiscard]] bool alive(Entity entity) const;
  // Alive, or spawned by a change that is still waiting.
  [[nodiscard]] bool exists(Entity entity) const;
  [[nodiscard]] std::size_t size() const { return core_->entities.alive; }

  void disable(Entity entity);
  void enable(Entity entity);
  [[nodiscard]] bool enabled(Entity entity) const;

  // ---- Components. Name a const type to read without counting as a write.

  // Adds or overwrites.
  template <class... Ts>
  void set(Entity entity, Ts... components);
  // Builds a stable component in place, so that it need not be movable. Not inside a loop.
  template <class T, class... Args>
  T& emplace(Entity entity, Args&&... arguments);
  // A component that the entity lacks is passed over.
  template <class... Ts>
  void remove(Entity entity);
  // Whether it has them all. False for a dead entity.
  template <class... Ts>
  [[nodiscard]] bool has(Entity entity) const;
  template <class T>
  [[nodiscard]] T& get(Entity entity);
  template <class T>
  [[nodiscard]] const T& get(Entity entity) const;
  // Null if the entity is dead or lacks it.
  template <class T>
  [[nodiscard]] T* try_get(Entity entity);
  template <class T>
  [[nodiscard]] const T* try_get(Entity entity) const;
  // Calls body(T&) or body(Entity, T&) for each of `entities`, as a loop. Faster than a get for
  // each, since it fetches ahead.
  template <class T, class F>
  void get_each(std::span<const Entity> entities, F body);
  template <class T>
  [[nodiscard]] Ref<T> ref(Entity entity) {
    return {*core_, entity};
  }

  // Adds one more instance to the entity's Many<T>.
  template <class T>
  void append(Entity entity, T instance);
  template <class T>
  [[nodiscard]] std::span<T> instances(Entity entity);
  // The Many<T> goes with its last instance.
  template <class T>
  void remove_instance(Entity entity, std::size_t index);

  // ---- Queries

  template <class... Ts>
  [[nodiscard]] Query<Ts...> query(
      [[maybe_unused]] detail::CallSite site = detail::CallSite::here()) {
    constexpr const detail::QuerySignature& signature = detail::QuerySignatureOf<Ts...>::value;
    if constexpr ((detail::follows_changes(detail::Term<Ts>::spec.kind) || ...)) {
      return Query<Ts...>{{*core_, signature, site}};
    } else {
      return Query<Ts...>{{*core_, signature}};
    }
  }
  [[nodiscard]] DynamicQuery query(std::span<const QueryTerm> terms,
                                   detail::CallSite site = detail::CallSite::here());

  // ---- Relations. A default Entity as target stands for any target.

  // Adds the pair or overwrites its data. False, with a message, if it would close a forbidden
  // cycle.
  template <class R>
  bool relate(Entity source, Entity target, R data = {});
  template <class R>
  void unrelate(Entity source, Entity target = {});
  // Removes every pair of R in the World.
  template <class R>
  void unrelate_all();
  template <class R>
  [[nodiscard]] bool related(Entity source, Entity target = {}) const;
  // The pair's data, or null. Its address holds while the pair lasts.
  template <class R>
  [[nodiscard]] R* relation(Entity source, Entity target = {});
  // The first target, or a default Entity.
  template <class R>
  [[nodiscard]] Entity target(Entity source) const;
  template <class R>
  [[nodiscard]] Relatives targets(Entity source) const;
  template <class R>
  [[nodiscard]] Relatives sources(Entity target) const;

  // ---- Hierarchy: the relation ChildOf

  static constexpr std::size_t last_child = ~std::size_t{0};
  // A default Entity as parent makes a root. False, with a message, if it would close a cycle.
  bool set_parent(Entity child, Entity parent, std::size_t position = last_child);
  [[nodiscard]] Entity parent(Entity child) const;
  [[nodiscard]] Relatives children(Entity parent) const;

  void set_name(Entity entity, std::string name);
  [[nodiscard]] std::string_view name(Entity entity) const;
  // "ship/turret/barrel". An entity with no name appears as its handle, "#42".
  [[nodiscard]] std::string path(Entity entity) const;
  // Starts among the children of `from`, by default among the roots. A default Entity if not found.
  [[nodiscard]] Entity find(std::string_view path, Entity from = {});

  // ---- Prefabs

  template <class... Ts>
  Entity prefab(Ts... components) {
    return spawn(Prefab{}, std::move(components)...);
  }
  // A prefab that has whatever `base` has when it is instantiated, but for its own overrides.
  template <class... Ts>
  Entity variant(Entity base, Ts... overrides);
  // Copies a prefab and its children. References among them lead to the copies.
  template <class... Ts>
  Entity instantiate(Entity prefab, const Ts&... overrides);
  template <class... Ts>
  std::vector<Entity> instantiate_n(std::size_t count, Entity prefab, const Ts&... overrides);
  // Copies an entity and its children, as a new last child of the same parent.
  Entity clone(Entity original);

  // ---- Resources, events and observers

  template <class T>
  void set_resource(T value);
  template <class T>
  [[nodiscard]] T& resource();
  template <class T>
  [[nodiscard]] T* try_resource();
  template <class T>
  [[nodiscard]] const T& resource() const;
  template <class T>
  [[nodiscard]] const T* try_resource() const;
  template <class T>
  void remove_resource();

  // An event is kept to the end of the frame, and then until every reader has seen it.
  template <class E>
  void send(E event);
  template <class E>
  [[nodiscard]] EventReader<E> reader(detail::CallSite site = detail::CallSite::here());

  // observer(Entity, T&) runs once T is in place, after each value given to it, or before it goes.
  template <class T, class F>
  ObserverId on_add(F observer);
  template <class T, class F>
  ObserverId on_set(F observer);
  template <class T, class F>
  ObserverId on_remove(F observer);
  void remove_observer(ObserverId observer);
  // Whether observers are hearing what a restore or a load has changed. Whatever they change in
  // turn is dropped, unless its type is not saved.
  [[nodiscard]] bool restoring() const;

  // ---- Types known only at run time

  template <class T, Role R = Role::component>
  [[nodiscard]] ComponentId id();
  [[nodiscard]] ComponentId tag(std::uint64_t number);
  [[nodiscard]] ComponentId tag(std::string_view name);
  // The World keeps `type`; the types of its fields must outlive the World. Defining the same name
  // and layout again gives the same id.
  Result<ComponentId> define(RuntimeType type, const ComponentOptions& options = {},
                             Role role = Role::component);
  // Keeps a type that defined types have as a field, for as long as the World lasts.
  [[nodiscard]] const TypeInfo& keep(RuntimeType type);
  // Like define, but it replaces a run-time type of that name. Values are carried over by field
  // name, and a field that cannot take its old value gets its initial one. If the layout or the
  // options differ, the old id ends, with its observers and queries. Not inside a loop.
  Result<ComponentId> redefine(RuntimeType type, const ComponentOptions& options = {},
                               Role role = Role::component);
  // By its name in a snapshot. Finds every type that the program uses with any World.
  [[nodiscard]] ComponentId find_component(std::string_view name, Role role = Role::component);
  [[nodiscard]] ComponentInfo info(ComponentId component) const;
  // All that this World has met, or those of one entity: components and run-time tags.
  [[nodiscard]] std::vector<ComponentId> components() const;
  [[nodiscard]] std::vector<ComponentId> components(Entity entity) const;

  // Value-initialises the component unless the entity has it. For a resource, pass a default
  // Entity.
  void add(Entity entity, ComponentId component);
  // Moves from `value`.
  void set_raw(Entity entity, ComponentId component, void* value);
  void remove(Entity entity, ComponentId component);
  [[nodiscard]] bool has(Entity entity, ComponentId component) const;
  [[nodiscard]] void* try_get(Entity entity, ComponentId component);
  [[nodiscard]] const void* try_get(Entity entity, ComponentId component) const;
  // Moves from `data`, or value-initialises if that is null.
  bool relate(Entity source, ComponentId relation, Entity target, void* data = nullptr);
  void unrelate(Entity source, ComponentId relation, Entity target = {});
  [[nodiscard]] void* relation(Entity source, ComponentId relation, Entity target = {});
  [[nodiscard]] Relatives targets(Entity source, ComponentId relation) const;
  [[nodiscard]] Relatives sources(Entity target, ComponentId relation) const;
  // observer(Entity, void* value)
  template <class F>
  ObserverId on_add(ComponentId component, F observer);
  template <class F>
  ObserverId on_set(ComponentId component, F observer);
  template <class F>
  ObserverId on_remove(ComponentId component, F observer);
  // Moves from `value`.
  void send_raw(ComponentId event, void* value);
  // Yields the first byte of each event.
  [[nodiscard]] EventReader<std::byte> reader(ComponentId event,
                                              detail::CallSite site = detail::CallSite::here());

  // ---- Snapshots, saves and rollback

  // Everything, for tools and for rollback. While it lasts, the World keeps copies of the values
  // that its bytes cannot hold. Without the memory for it, it fails as operator new does, where
  // save() gives an error.
  [[nodiscard]] Snapshot snapshot() const;
  // Only the living among `entities`, their pairs, and the resources.
  [[nodiscard]] Snapshot snapshot(std::span<const Entity> entities) const;
  // Without the types marked as not saved. Fails if any other could not be loaded again.
  [[nodiscard]] Result<Snapshot> save() const;
  Status save(const std::string& path) const;
  // Becomes the saved World, handles and order of iteration included. If it fails, nothing changes.
  Status restore(const Snapshot& snapshot);
  // What the last restore could not bring back, such as values that cannot be copied.
  [[nodiscard]] std::span<const Unrestored> unrestored() const;
  // Like restore, from a file. But it keeps the resources that were added to the program since, and
  // does not have "startup" run again.
  Status load(const std::string& path);
  // Adds the saved entities under new handles.
  Result<std::vector<MergedEntity>> merge(const Snapshot& snapshot);
  // Equal for Worlds that would save the same entities, components, pairs and resources.
  [[nodiscard]] std::uint64_t state_hash() const;
  // Brings a destroyed handle back, with no components, unless its slot has been reused. For undo.
  bool revive(Entity entity);

  // ---- Frames, memory and tools

  // The one point at which a tool may look. Schedule::run calls it.
  void end_frame();
  [[nodiscard]] std::uint64_t frame() const;
  // What a Scope calls. One inside a loop is ignored. Call end_scope() only after true.
  [[nodiscard]] bool begin_scope(std::string_view name);
  void end_scope();

  // Makes room for `count` more entities with exactly these components.
  template <class... Ts>
  void reserve(std::size_t count);
  // Gives back unused memory, and forgets empty archetypes.
  void shrink();

  // Structural changes wait, as in a loop, while the returned object lives.
  [[nodiscard]] detail::DeferScope defer() { return detail::DeferScope{*core_}; }

  [[nodiscard]] WorldStats stats() const;
  // Checks every inner structure against the others. Slow; for tests.
  Status validate() const;

  // Replaces WorldOptions::on_misuse, and returns the one before.
  MisuseHandler set_misuse_handler(MisuseHandler handler);

  void set_listener(WorldListener* listener);
  [[nodiscard]] WorldListener* listener() const;
  // Of the Schedules that have run on this World, in order.
  [[nodiscard]] std::vector<SystemInfo> systems() const;
  // False if there is no such system.
  bool set_system_enabled(std::string_view name, bool enabled);

 private:
  friend class Schedule;
  friend detail::Core& detail::core_of(World& world);
  friend class probing::WorldSource;

  void take_over(World& other);
  void end();

  detail::Core* core_;
};

}  // namespace vitrine

#include <vitrine/detail/world_templates.hpp>
