// A scene and its prefabs: a line such as "--- orc.prefab" starts each further file.
#include <cstdint>
#include <tuple>

#include "engine/scene/capture.hpp"
#include "engine/scene/mirror.hpp"
#include "engine/scene/sample_game.hpp"
#include "engine/scene/scene_loader.hpp"
#include "fuzz/harness.hpp"
#include "fuzz/small_texts.hpp"
#include "support/files.hpp"
#include "support/village.hpp"

namespace raid {

struct Tree {
  char letter = 'a';
  bool dead = false;
  std::optional<Point> nest;
  vitrine::Entity owner;
  std::vector<Tree> branches;
};
struct Serves {
  static constexpr vitrine::ComponentOptions vitrine_options{
      .exclusive = true,
      .acyclic = true,
      .grouped = true,
      .on_target_death = vitrine::OnTargetDeath::destroy_source};
};

}  // namespace raid

namespace vitrine::fuzz {
namespace {

using document::Document;
using Files = std::vector<std::pair<std::string, std::string>>;

// Prefabs are there to multiply, so within the limits a few lines may rightly cost much.
constexpr std::size_t most_objects_to_load = 500;

const std::string& empty_folder() {
  static const test::TempFolder folder;
  return folder.path();
}

Files split_files(std::string_view input) {
  constexpr std::string_view mark = "\n--- ";
  Files files;
  for (std::string_view name = "main.scene";;) {
    const std::size_t end = input.find(mark);
    files.emplace_back(name, input.substr(0, end));
    if (end == input.npos) return files;
    input.remove_prefix(end + mark.size());
    name = input.substr(0, input.find('\n'));
    input.remove_prefix(name.size());
  }
}

Document written_and_read(const Document& document) {
  Result<Document> again = document::parse(to_text(document), "again");
  require_success(again);
  require(*again == document, "writing a document changes it");
  return std::move(*again);
}

bool is_cheap_to_expand(const Document& document, document::PrefabLibrary& prefabs) {
  std::size_t objects = 0;
  for (const auto& [id, object] : document.objects) {
    if (const auto extent = prefabs.measure(object.prefab)) objects += extent->objects;
  }
  return objects <= most_objects_to_load || objects > document::max_objects;
}

void prepare(World& world, const Files& files) {
  raid::add_types(world);
  village::add_types(world);
  std::ignore = world.id<raid::Tree>();
  std::ignore = world.id<raid::Serves, Role::relation>();
  world.set_misuse_handler([](std::string_view message) {
    require(message.find("would make a cycle") != message.npos, message);
  });
  set_scene_folder(world, empty_folder(), [](const std::string&) {});
  for (const auto& [name, text] : files) scene::stand_in(world, name, text);
}

void load_and_save(const Document& document, const Files& files) {
  World world;
  prepare(world, files);
  const Result<LoadedScene> loaded = scene::load(world, document);
  if (!loaded) return require(world.size() == 0, "a scene that fails leaves entities");
  for (const auto& [id, object] : document.objects) {
    if (!object.prefab.empty()) require_success(instantiate(world, object.prefab));
  }
  require_success(world.validate());
  const ComponentId weather = world.id<raid::Weather, Role::resource>();
  const Document saved = written_and_read(scene::capture(world, {&weather, 1}));
  World other;
  prepare(other, {});
  require_success(scene::load(other, saved));
  const std::size_t left_out =
      world.query<>().with<Prefab>().without<SceneObject>().include_disabled().count();
  require(other.size() + left_out == world.size(), "a saved scene loses entities");
}

void show_in_editor(const Document& document, const Files& files) {
  World world;
  prepare(world, {});
  scene::Mirror mirror(world, empty_folder());
  for (const auto& [name, text] : files) mirror.prefabs().set_text(name, text);
  std::ignore = mirror.show(document);
  require_success(world.validate());
  std::ignore = mirror.show({});
  require(world.size() == 0, "the editor keeps entities of a scene that has gone");
}

void read_as_scene(std::string_view input) {
  const Files files = split_files(input);
  const Result<Document> document = document::parse(files[0].second, files[0].first);
  if (!document) return;
  std::ignore = written_and_read(*document);
  document::PrefabLibrary prefabs(empty_folder());
  for (const auto& [name, text] : files) prefabs.set_text(name, text);
  if (!is_cheap_to_expand(*document, prefabs)) return;
  load_and_save(*document, files);
  show_in_editor(*document, files);
}

}  // namespace
}  // namespace vitrine::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const vitrine::fuzz::Budget budget(size);
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  vitrine::fuzz::read_as_scene(input);
  vitrine::fuzz::read_as_small_texts(input);
  return 0;
}
