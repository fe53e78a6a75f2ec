#include <vitrine/engine/scene.hpp>

#include <unordered_set>

#include "engine/loop/parts.hpp"

namespace vitrine {
namespace {

bool has_persistent_ancestor(const World& world, Entity entity) {
  while ((entity = world.parent(entity))) {
    if (world.has<Persistent>(entity)) return true;
  }
  return false;
}

std::vector<Entity> passing_roots(World& world) {
  return world.query<>().include_disabled().not_related<ChildOf>().without<Persistent>().entities();
}

// What observers spawn as the old scene goes, such as an enemy's loot, belongs to the old scene.
void destroy_with_remains(World& world, std::vector<Entity> doomed) {
  if (doomed.empty()) return;
  const std::vector<Entity> roots = passing_roots(world);
  const std::unordered_set<Entity> known(roots.begin(), roots.end());
  constexpr int most_generations = 8;  // An observer may replace whatever is destroyed.
  for (int generation = 0; generation < most_generations && !doomed.empty(); ++generation) {
    for (const Entity entity : doomed) world.destroy(entity);
    doomed = passing_roots(world);
    std::erase_if(doomed, [&](Entity entity) { return known.contains(entity); });
  }
}

}  // namespace

void engine::check_prefab_files(Parts& parts) {
  const auto now = std::chrono::steady_clock::now();
  if (now < parts.next_prefab_check) return;
  parts.next_prefab_check = now + std::chrono::milliseconds{250};
  if (!parts.prefab_files.changes().empty()) forget_prefabs(parts.world);
}

Status Engine::load_scene(const std::string& path) {
  World& live = world();
  engine::add_missing_resources(*parts_);
  // What the program spawned before its first scene belongs with that scene.
  const bool replaces = parts_->frames_run != 0 || !live.resource<App>().scene.empty();
  const std::vector<Entity> old = replaces ? passing_roots(live) : std::vector<Entity>{};
  const std::vector<Entity> staying =
      replaces ? live.query<>().include_disabled().with<Persistent>().entities()
               : std::vector<Entity>{};

  const Result<LoadedScene> loaded = vitrine::load_scene(live, path);
  if (!loaded) return loaded.error();
  for (const std::string& warning : loaded->warnings) {
    log().write({LogLevel::warning, LogSource::engine, warning});
  }
  for (const Entity entity : staying) {
    if (live.parent(entity) && !has_persistent_ancestor(live, entity)) {
      set_parent_in_place(live, entity, {});
    }
  }
  destroy_with_remains(live, old);
  live.send(SceneLoaded{path});
  live.resource<App>().scene = path;
  return {};
}

}  // namespace vitrine
