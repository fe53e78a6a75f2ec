// All that is only for show: poses, flashes, sparks, numbers, health bars and sounds. It has random
// numbers of its own, so that changing an effect never changes how a seed plays.
#include <algorithm>

#include "game.hpp"

namespace survivors {

struct Effects {
  Random random;
  float shake = 0;
  float pain = 0;
};

// Drifts, slows down and fades away.
struct Particle {
  Vec2 velocity{0};
  float drag = 4;
  float growth = 0;
  float life = 0.5F;
};

// On an entity that has a HealthBar as its child.
struct Wounded {
  static constexpr ComponentOptions vitrine_options{.storage = Storage::sparse};
};
struct HealthBar {};
// On the Image that reddens the screen.
struct PainVeil {};

namespace {

constexpr std::size_t most_particles = 600;

void play_sound(World& world, const std::string& name, float volume) {
  const float pitch = world.resource<Effects>().random.range(0.92F, 1.08F);
  world.resource<Audio>().play("assets/" + name + ".wav", {.volume = volume, .pitch = pitch});
}

Entity emit(World& world, std::string_view prefab, Vec2 at, float scatter = 0) {
  if (world.query<const Particle>().count() >= most_particles) return {};
  const Entity entity = spawn_prefab(world, prefab, at);
  if (auto* particle = world.try_get<Particle>(entity)) {
    particle->velocity += world.resource<Effects>().random.in_circle() * scatter;
  }
  return entity;
}

void burst(World& world, std::string_view prefab, Vec2 at, int count, float scatter) {
  for (int index = 0; index < count; ++index) emit(world, prefab, at, scatter);
}

void show_damage(World& world, EventReader<Damaged> damages) {
  bool enemy_hit = false;
  for (const Damaged& damage : damages) {
    if (auto* sprite = world.try_get<Sprite>(damage.victim)) sprite->flash = 1;
    if (damage.victim == find_player(world)) {
      auto& effects = world.resource<Effects>();
      if (effects.pain < 0.6F) {
        play_sound(world, "hurt", 0.7F);
        effects.pain = 1;
      }
      effects.shake = std::max(effects.shake, 6.0F);
      continue;
    }
    enemy_hit = true;
    burst(world, "spark", damage.at, 3, 320);
    if (auto* text = world.try_get<Text>(emit(world, "number", damage.at + Vec2{0, 16}, 70))) {
      text->text = std::to_string(std::lround(damage.amount));
    }
  }
  if (enemy_hit) play_sound(world, "hit", 0.25F);
}

void show_deaths(World& world, EventReader<Died> deaths) {
  bool enemy_died = false;
  for (const Died& death : deaths) {
    emit(world, "puff", death.at);
    burst(world, "ember", death.at, death.player ? 60 : 6, death.player ? 700 : 260);
    enemy_died = enemy_died || !death.player;
    if (!death.player) continue;
    world.resource<Effects>().shake = 20;
    play_sound(world, "game_over", 0.8F);
  }
  if (enemy_died) play_sound(world, "death", 0.35F);
}

void show_progress(World& world, EventReader<DaggersThrown> throws,
                   EventReader<LevelReached> levels, EventReader<ButtonPressed> presses) {
  for ([[maybe_unused]] const DaggersThrown& event : throws) play_sound(world, "throw", 0.3F);
  for ([[maybe_unused]] const ButtonPressed& event : presses) play_sound(world, "click", 0.4F);
  for ([[maybe_unused]] const LevelReached& event : levels) {
    world.resource<Audio>().play("assets/level_up.wav", {.volume = 0.6F});
    if (const Entity player = find_player(world)) emit(world, "halo", position_of(world, player));
  }
}

void drift_particles(Query<Entity, Particle, Transform, Sprite*, Text*> particles, Time time,
                     Commands commands) {
  constexpr float fading_time = 0.25F;
  for (auto [entity, particle, transform, sprite, text] : particles) {
    particle.life -= time.delta;
    particle.velocity *= std::max(1 - particle.drag * time.delta, 0.0F);
    transform.position += Vec3{particle.velocity * time.delta, 0};
    transform.scale = glm::max(transform.scale + particle.growth * time.delta, 0.0F);
    const float opacity = std::clamp(particle.life / fading_time, 0.0F, 1.0F);
    if (sprite != nullptr) sprite->color.a = std::min(sprite->color.a, opacity);
    if (text != nullptr) text->color.a = opacity;
    if (particle.life <= 0) commands.destroy(entity);
  }
}

void pose_walkers(Query<Sprite, SpriteAnimation, Transform, const Mover, With<Health>> walkers,
                  Time time) {
  for (auto [sprite, animation, transform, mover] : walkers) {
    sprite.flash = std::max(sprite.flash - 7 * time.delta, 0.0F);
    if (std::abs(mover.desired.x) > 5) sprite.flip_x = mover.desired.x < 0;
    animation.playing = mover.desired != Vec2{0};
    if (!animation.playing) sprite.frame = animation.first;
    // Within its layer, whoever stands lower on the screen is in front.
    transform.position.z = std::floor(transform.position.z) +
                           std::clamp(0.9F - transform.position.y / 4096, 0.0F, 0.9F);
  }
}

void show_health_bars(World& world) {
  std::vector<Entity> newly_wounded;
  for (auto [entity, health] : world.query<Entity, const Health, Without<Wounded>>()) {
    if (health.points < health.most) newly_wounded.push_back(entity);
  }
  for (const Entity entity : newly_wounded) {
    world.set(entity, Wounded{});
    if (const Entity bar = spawn_prefab(world, "health_bar", {0, 34}))
      world.set_parent(bar, entity);
  }
  for (auto [bar, sprite, health] :
       world.query<Entity, Sprite, Parent<Health>, With<HealthBar>>()) {
    const float share = std::clamp(health->points / health->most, 0.0F, 1.0F);
    sprite.frame = static_cast<int>(std::ceil(share * static_cast<float>(sprite.rows - 1)));
    if (share < 1) continue;
    world.remove<Wounded>(world.parent(bar));
    world.destroy(bar);
  }
}

void jolt_screen(Res<Effects> effects, Query<Transform, With<Camera>, Parent<CameraRig>> cameras,
                 Query<Image, With<PainVeil>> veils, Time time) {
  if (time.delta == 0) return;
  effects->shake = std::max(effects->shake - 40 * time.delta, 0.0F);
  effects->pain = std::max(effects->pain - 2.5F * time.delta, 0.0F);
  for (auto [camera, rig] : cameras) {
    camera.position = {effects->random.in_circle() * effects->shake, camera.position.z};
  }
  for (auto [veil] : veils) veil.color.r = effects->pain * 0.8F;
}

}  // namespace

void add_effects(Engine& game, Sequence& systems) {
  game.component<Particle, Wounded, HealthBar, PainVeil>();
  game.world().set_resource(Effects{});
  systems.then("pose_walkers", pose_walkers);
  systems.then("show_damage", show_damage);
  systems.then("show_deaths", show_deaths);
  systems.then("show_progress", show_progress);
  systems.then("drift_particles", drift_particles);
  systems.then("show_health_bars", show_health_bars);
  systems.then("jolt_screen", jolt_screen);
}

}  // namespace survivors
