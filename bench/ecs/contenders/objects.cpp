// The classic design: an object on the heap for each entity, with a virtual update().

#include <memory>

#include "workloads.hpp"

namespace vitrine::bench {

struct Object {
  Object(Position p, Velocity v) : position(p), velocity(v) {}
  virtual ~Object() = default;
  virtual void update(Screen&) { movement(position, velocity); }
  // The components that the object has, for the checksum.
  [[nodiscard]] virtual Actor state() const {
    return {.mix = moves, .position = position, .velocity = velocity};
  }

  Position position;
  Velocity velocity;
  std::size_t slot = 0;
};

// A class for each mix of components.
template <unsigned mix>
struct Character final : Object {
  explicit Character(const Actor& actor)
      : Object(actor.position, actor.velocity),
        data(actor.data),
        health(actor.health),
        damage(actor.damage),
        player(actor.player),
        sprite(actor.sprite) {}

  static constexpr bool has(unsigned parts) { return (mix & parts) == parts; }

  void update(Screen& screen) override {
    if constexpr (has(moves)) movement(position, velocity);
    if constexpr (has(thinks)) churn_data(data);
    if constexpr (has(moves | thinks)) steer(position, velocity, data);
    if constexpr (has(fights)) live_and_die(health);
    if constexpr (has(fights)) take_damage(health, damage);
    if constexpr (has(fights | shows)) choose_sprite(sprite, player, health);
    if constexpr (has(shows)) render_to(screen)(position, sprite);
  }
  [[nodiscard]] Actor state() const override {
    return {mix, position, velocity, data, health, damage, player, sprite};
  }

  Data data;
  Health health;
  Damage damage;
  Player player;
  Sprite sprite;
};

template <unsigned mix = everything>
std::unique_ptr<Object> make_character(const Actor& actor) {
  if constexpr (mix > 0) {
    if (actor.mix != mix) return make_character<mix - 1>(actor);
  }
  return std::make_unique<Character<mix>>(actor);
}

struct Objects {
  std::vector<std::unique_ptr<Object>> objects;
  Screen unseen;

  Object* add(std::unique_ptr<Object> object) {
    object->slot = objects.size();
    return objects.emplace_back(std::move(object)).get();
  }
  Object* spawn(Position p, Velocity v) { return add(std::make_unique<Object>(p, v)); }
  Object* spawn(const Actor& actor) { return add(make_character(actor)); }
  void destroy(Object* object) {
    objects.back()->slot = object->slot;
    std::swap(objects[object->slot], objects.back());
    objects.pop_back();
  }

  template <class T, class Function>
  void each(Function function) {
    for (const auto& object : objects) {
      for_each_component(object->state(), [&]<class Found>(const Found& value) {
        if constexpr (std::is_same_v<Found, T>) function(value);
      });
    }
  }
  static auto reader() {
    return [](const Object* object) { return object->position; };
  }
  auto frame(Screen& screen) {
    return [this, &screen] {
      for (const auto& object : objects) object->update(screen);
    };
  }
  auto mover() { return frame(unseen); }
};

}  // namespace vitrine::bench

void vitrine_bench_enter(std::vector<vitrine::bench::Entry>& entries) {
  using namespace vitrine::bench;
  entries.insert(entries.end(), {{"iterate", "Objects", "virtual", iterate<Objects>},
                                 {"spawn", "Objects", "virtual", spawn<Objects>},
                                 {"get", "Objects", "virtual", get<Objects>},
                                 {"destroy", "Objects", "virtual", destroy<Objects>}});
  enter_seven_systems<Objects>(entries, "Objects", "virtual");
}
