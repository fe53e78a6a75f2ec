// A Scene, and in the same process the World that a host would keep for it.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <map>

#include "editor/model/console_edits.hpp"
#include "editor/model/field_value.hpp"
#include "editor/model/prefab_edits.hpp"
#include "engine/scene/capture.hpp"
#include "engine/scene/mirror.hpp"
#include "engine/scene/sample_game.hpp"
#include "engine/scene/scene_loader.hpp"
#include "engine/scene/type_names.hpp"
#include "support/files.hpp"

namespace vitrine::editing {

class Workbench {
 public:
  explicit Workbench(const std::string& path = "scenes/version-1.scene", std::uint64_t seed = 1)
      : scene(opened(folder, path), folder.path(), seed) {
    add_types(world);
    TypeLister lister;
    for (const ComponentId id : world.components()) {
      if (scene::belongs_in_files(world.info(id)))
        lister.add(world.info(id), scene::written_name(world, id));
    }
    scene.set_catalog(std::make_shared<Catalog>(lister.list()));
    take(mirror.show(scene.document()));
  }

  // The mirror's World, brought up to date.
  std::string mirrored() {
    const Scene::Changes changes = scene.take_changes();
    if (changes.prefabs) take(mirror.refresh());
    std::vector<document::Object> objects;
    std::vector<ObjectId> removed;
    for (const ObjectId& id : changes.objects) {
      if (const document::Object* object = scene.document().find(id)) {
        objects.push_back(*object);
      } else {
        removed.push_back(id);
      }
    }
    take(mirror.change(std::move(objects), removed));
    return described(world);
  }

  // The World that a game would load from the saved file.
  std::string loaded() {
    const auto document = document::parse(to_text(scene.document()), scene.path());
    if (!document) return document.error().message;
    World fresh;
    add_types(fresh);
    set_scene_folder(fresh, folder.path());
    const Result<LoadedScene> outcome = scene::load(fresh, *document);
    return outcome ? described(fresh) : outcome.error().message;
  }

  std::map<std::string, std::string> prefab_files() const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder.file("prefabs")))
      files[entry.path().filename().string()] = test::read_file(entry.path().string());
    return files;
  }

  test::TempFolder folder;
  Scene scene;
  World world;
  scene::Mirror mirror{world, folder.path()};
  EntityMap entities;

 private:
  static document::Document opened(const test::TempFolder& folder, const std::string& path) {
    std::filesystem::copy(test::source_file("tests/project/document/samples"), folder.path(),
                          std::filesystem::copy_options::recursive);
    return *document::read_document(folder.path(), path);
  }

  static void add_types(World& world) {
    raid::add_types(world);
    static_cast<void>(world.id<Transform>());
  }

  // A World has no order among its roots.
  static std::string described(World& world) {
    const ComponentId weather = world.id<raid::Weather, Role::resource>();
    document::Document document = scene::capture(world, {&weather, 1});
    for (auto& [id, object] : document.objects) {
      if (object.parent.empty()) object.order = 0;
    }
    return to_text(document);
  }

  void take(const scene::Mirror::Outcome& outcome) {
    for (const auto& placed : outcome.entities) entities.set(placed.id, placed.entity);
  }
};

}  // namespace vitrine::editing
