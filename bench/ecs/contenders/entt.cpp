#include <entt/entity/registry.hpp>

#include "workloads.hpp"

namespace vitrine::bench {

// The default identifier has room for 2^20 entities; larger worlds need this one.
enum class WideId : std::uint64_t {};

template <class Id = entt::entity>
struct EnttViews {
  entt::basic_registry<Id> registry;

  Id spawn(Position p, Velocity v) {
    const Id entity = registry.create();
    set(entity, p);
    set(entity, v);
    return entity;
  }
  void spawn(const Actor& actor) {
    const Id entity = registry.create();
    for_each_component(actor, [&](const auto& component) { set(entity, component); });
  }
  void spawn_n(std::size_t count, Position p, Velocity v) {
    std::vector<Id> entities(count);
    registry.create(entities.begin(), entities.end());
    registry.insert(entities.begin(), entities.end(), p);
    registry.insert(entities.begin(), entities.end(), v);
  }
  template <class T>
  void set(Id entity, [[maybe_unused]] T value) {
    if constexpr (std::is_empty_v<T>) {
      registry.template emplace<T>(entity);
    } else {
      registry.template emplace<T>(entity, value);
    }
  }
  template <class T>
  void remove(Id entity) {
    registry.template erase<T>(entity);
  }
  void destroy(Id entity) { registry.destroy(entity); }

  template <class... Components>
  auto view() {
    return registry.template view<Components...>();
  }
  void destroy_moving() {
    const auto moving = view<Position, Velocity>();
    registry.destroy(moving.begin(), moving.end());
  }
  void tag_moving() {
    const auto moving = view<Position, Velocity>();
    registry.template insert<Tag<0>>(moving.begin(), moving.end());
  }
  std::size_t count_tagged() { return view<Tag<0>>().size(); }

  template <class T, class Function>
  void each(Function function) {
    view<const T>().each(function);
  }
  auto reader() {
    return [this](Id entity) -> const Position& { return registry.template get<Position>(entity); };
  }
  auto mover() {
    return [moving = view<Position, const Velocity>()] { moving.each(movement); };
  }

  // A frame over the given views or groups. Systems of one component are fastest with a view.
  auto frame_of(Screen& screen, auto moving, auto steering, auto fighting, auto dressing,
                auto showing) {
    return [=, data = view<Data>(), health = view<Health>(), render = render_to(screen)] {
      moving.each(movement);
      data.each(churn_data);
      steering.each([](Data& d, const Position& p, Velocity& v) { steer(p, v, d); });
      health.each(live_and_die);
      fighting.each(take_damage);
      dressing.each([](const Player& p, Sprite& s, const Health& h) { choose_sprite(s, p, h); });
      showing.each([&](const Sprite& s, const Position& p) { render(p, s); });
    };
  }
  auto frame(Screen& screen) {
    return frame_of(screen, view<Position, const Velocity>(),
                    view<Data, const Position, Velocity>(), view<Health, const Damage>(),
                    view<const Player, Sprite, const Health>(),
                    view<const Sprite, const Position>());
  }
};

// A group owns the order of its pools, so each type can be owned by one group only.
template <class Id = entt::entity>
struct EnttGroups : EnttViews<Id> {
  template <class... Owned, class... Observed>
  auto group(entt::get_t<Observed...> observed = entt::get_t<>{}) {
    return this->registry.template group<Owned...>(observed);
  }
  auto mover() {
    return [moving = group<Position, Velocity>()] { moving.each(movement); };
  }
  auto frame(Screen& screen) {
    return this->frame_of(screen, group<Position, Velocity>(),
                          group<Data>(entt::get<Position, Velocity>), group<Health, Damage>(),
                          group<Player>(entt::get<Sprite, Health>),
                          group<Sprite>(entt::get<Position>));
  }
};

// Keeps references to the pools, which spares the registry's look-up by type in every call.
struct EnttPools : EnttViews<> {
  entt::storage_for_t<Position>& positions = registry.storage<Position>();
  entt::storage_for_t<Velocity>& velocities = registry.storage<Velocity>();
  entt::storage_for_t<Damage>& damages = registry.storage<Damage>();

  entt::entity spawn(Position p, Velocity v) {
    const entt::entity entity = registry.create();
    positions.emplace(entity, p);
    velocities.emplace(entity, v);
    return entity;
  }
  void set(entt::entity entity, Damage damage) { damages.emplace(entity, damage); }
  template <std::same_as<Damage>>
  void remove(entt::entity entity) {
    damages.erase(entity);
  }
  auto reader() {
    return [&pool = positions](entt::entity entity) -> const Position& { return pool.get(entity); };
  }
};

template <template <class> class Form, bool mixed>
Checksum seven_systems_of_any_size(Trial& trial) {
  const bool fits = trial.count() < entt::entt_traits<entt::entity>::entity_mask;
  return fits ? seven_systems<Form<entt::entity>, mixed>(trial)
              : seven_systems<Form<WideId>, mixed>(trial);
}

}  // namespace vitrine::bench

void vitrine_bench_enter(std::vector<vitrine::bench::Entry>& entries) {
  using namespace vitrine::bench;
#ifdef BENCH_UNOPTIMISED
  entries.push_back({"debug_iterate", "EnTT", "view", iterate<EnttViews<>, 3>});
  entries.push_back({"debug_iterate", "EnTT", "group", iterate<EnttGroups<>, 3>});
#else
  enter_basics<EnttViews<>>(entries, "EnTT", "registry");
  entries.insert(entries.end(),
                 {
                     {"iterate", "EnTT", "group", iterate<EnttGroups<>>},
                     {"spawn", "EnTT", "kept pools", spawn<EnttPools>},
                     {"get", "EnTT", "kept pools", get<EnttPools>},
                     {"get_list", "EnTT", "kept pools", get<EnttPools>},
                     {"add_remove", "EnTT", "kept pools", add_remove<EnttPools>},
                     {"add_remove_sparse", "EnTT", "registry", add_remove<EnttViews<>>},
                     {"add_remove_sparse", "EnTT", "kept pools", add_remove<EnttPools>},
                     {"fragmented_iterate", "EnTT", "group", fragmented_iterate<EnttGroups<>>},
                     {"seven", "EnTT", "views", seven_systems_of_any_size<EnttViews, false>},
                     {"seven", "EnTT", "groups", seven_systems_of_any_size<EnttGroups, false>},
                     {"seven_mixed", "EnTT", "views", seven_systems_of_any_size<EnttViews, true>},
                     {"seven_mixed", "EnTT", "groups", seven_systems_of_any_size<EnttGroups, true>},
                     {"worst_spawn", "EnTT", "registry", worst_spawn<EnttViews<WideId>>},
                     {"compile_include", "EnTT", "registry",
                      [](Trial& trial) {
                        return compile(trial, BENCH_COMPILER,
                                       only_including("entt/entity/registry.hpp"));
                      }},
                     {"compile_game", "EnTT", "views",
                      [](Trial& trial) { return compile(trial, BENCH_COMPILER, BENCH_GAME); }},
                 });
#endif
}
