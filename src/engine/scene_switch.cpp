#include <vitrine/engine/scene.hpp>

#include "engine/parts.hpp"

namespace vitrine {
namespace {

bool has_persistent_ancestor(const World& world, Entity entity) {
  while ((entity = world.parent(entity))) {
    if (world.has<Persistent>(entity)) return true;
  }
  return false;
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
  const auto everything = live.query<>().include_disabled();
  const std::vector<Entity> old =
      replaces ? everything.not_related<ChildOf>().without<Persistent>().entities()
               : std::vector<Entity>{};
  const std::vector<Entity> staying =
      replaces ? everything.with<Persistent>().entities() : std::vector<Entity>{};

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
  for (const Entity entity : old) live.destroy(entity);
  live.send(SceneLoaded{path});
  live.resource<App>().scene = path;
  return {};
}

}  // namespace vitrine
