#include <vitrine/engine/scene.hpp>
#include <vitrine/world.hpp>

#include <memory>
#include <unordered_map>

#include "base/lists.hpp"
#include "engine/scene/blueprint.hpp"
#include "engine/scene/capture.hpp"
#include "engine/scene/scene_loader.hpp"
#include "project/document/text_file.hpp"

namespace vitrine {
namespace scene {

Plan::Plan(World& world, std::span<const document::Node> all,
           std::vector<document::Problem>& problems)
    : nodes(all) {
  std::unordered_map<std::string_view, std::size_t> index;
  index.reserve(nodes.size());
  const auto index_of = [&](std::string_view id) {
    const auto found = id.empty() ? index.end() : index.find(id);
    return found != index.end() ? found->second : none;
  };
  parents.reserve(nodes.size());
  for (const document::Node& node : nodes) {
    index.emplace(node.id, parents.size());
    parents.push_back(index_of(node.parent));
  }
  const auto exists = [&](std::string_view id) { return index.contains(id); };
  for (const auto& reference : blueprint.emplace(world, nodes, exists, problems).references())
    referred.push_back(index_of(reference.id));
  reusable = blueprint->copyable();
}

std::vector<Entity> Plan::spawn(World& world, document::FileKind kind, Entity parent) const {
  const bool is_scene = kind == document::FileKind::scene;
  std::vector<Entity> entities(nodes.size());
  std::vector<Entity> roots;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].id.empty()) continue;
    entities[i] = spawn_bare(world, nodes[i], is_scene);
    const Entity above = parents[i] != none ? entities[parents[i]] : parent;
    if (entities[i] && above) world.set_parent(entities[i], above);
    if (entities[i] && parents[i] == none) roots.push_back(entities[i]);
  }
  const std::vector<Entity> targets =
      mapped(referred, [&](std::size_t node) { return node != none ? entities[node] : Entity{}; });
  const auto use = is_scene || !reusable ? Blueprint::Use::move : Blueprint::Use::copy;
  for (std::size_t i = 0; i < entities.size(); ++i)
    blueprint->give(world, i, entities[i], targets, use);
  return roots;
}

// A resource, so that each World has its own.
class Files {
 public:
  static constexpr ComponentOptions vitrine_options{.saved = false, .rolled_back = false};

  // Shared, since an observer may forget the prefabs while one is being spawned.
  struct State {
    document::PrefabLibrary prefabs;
    document::IdMap<std::shared_ptr<const Plan>> plans;
    std::vector<ComponentId> resources;  // that scenes have set
    std::function<void(const std::string&)> warn;
  };

  explicit Files(State state) : state_(std::make_shared<State>(std::move(state))) {}

  static std::shared_ptr<State> of(World& world) {
    if (const auto* files = world.try_resource<const Files>()) return files->state_;
    const Files files(State{document::PrefabLibrary()});
    world.set_resource(files);
    return files.state_;
  }

 private:
  std::shared_ptr<State> state_;
};

namespace {

std::vector<document::Node> nodes_of(const document::Document& document, Files::State& files,
                                     std::vector<document::Problem>& problems) {
  std::vector<document::Node> nodes = expand(document, files.prefabs, problems);
  // First, so that observers of the components find the resources.
  nodes.insert(nodes.begin(), resources_node(document));
  return nodes;
}

Status check_problems(const std::vector<document::Problem>& problems) {
  constexpr std::size_t most_shown = 10;
  std::string message;
  std::size_t count = 0;
  for (const document::Problem& problem : problems) {
    if (problem.fatal && ++count <= most_shown)
      message += (count > 1 ? "\n" : "") + problem.message;
  }
  if (count > most_shown) message += "\nand more mistakes";
  return count == 0 ? Status{} : Error{message};
}

}  // namespace

Result<OpenPrefab> open_prefab(World& world, std::string_view path) {
  std::shared_ptr<Files::State> files = Files::of(world);
  if (const auto found = files->plans.find(path); found != files->plans.end()) {
    std::shared_ptr<const Plan> plan = found->second;
    if (plan->reusable && plan->blueprint->current(world))
      return OpenPrefab{std::move(files), std::move(plan)};
  }
  const auto prefab = files->prefabs.get(path);
  if (!prefab) return prefab.error();
  std::vector<document::Problem> problems = (*prefab)->problems;
  const auto plan = std::make_shared<const Plan>(world, (*prefab)->nodes, problems);
  if (const Status sound = check_problems(problems); !sound) return sound.error();
  if (!files->plans.insert_or_assign(std::string(path), plan).second) problems.clear();
  for (const document::Problem& problem : problems) {
    if (files->warn) {
      files->warn(problem.message);
    } else {
      std::fprintf(stderr, "vitrine: %s\n", problem.message.c_str());
    }
  }
  return OpenPrefab{files, plan};
}

Entity spawn_bare(World& world, const document::Node& node, bool with_id) {
  const bool named = !node.name.empty();
  if (!with_id) return named ? world.spawn(EntityName{std::string(node.name)}) : world.spawn();
  if (!named) return world.spawn(SceneObject{node.id});
  return world.spawn(EntityName{std::string(node.name)}, SceneObject{node.id});
}

void stand_in(World& world, const std::string& path, std::string text) {
  forget_prefabs(world);
  Files::of(world)->prefabs.set_text(path, std::move(text));
}

Result<LoadedScene> load(World& world, const document::Document& document) {
  const std::shared_ptr<Files::State> files = Files::of(world);
  std::vector<document::Problem> problems;
  const std::vector<document::Node> nodes = nodes_of(document, *files, problems);
  const Plan plan(world, nodes, problems);
  if (const Status sound = check_problems(problems); !sound) {
    forget_prefabs(world);  // The mistake may be mended by the next try.
    return sound.error();
  }
  LoadedScene loaded{plan.spawn(world, document::FileKind::scene, {})};
  for (document::Problem& problem : problems) loaded.warnings.push_back(std::move(problem.message));
  for (const Blueprint::Value& value : plan.blueprint->values(0)) {
    if (!contains(files->resources, value.id)) files->resources.push_back(value.id);
  }
  return loaded;
}

}  // namespace scene

void set_scene_folder(World& world, std::string folder,
                      std::function<void(const std::string&)> warn) {
  world.set_resource(scene::Files(
      {.prefabs = document::PrefabLibrary(std::move(folder)), .warn = std::move(warn)}));
}

void forget_prefabs(World& world) {
  const auto files = scene::Files::of(world);
  world.set_resource(scene::Files({files->prefabs.fresh(), {}, files->resources, files->warn}));
}

Result<LoadedScene> load_scene(World& world, std::string_view path) {
  const Result<document::Document> document = scene::Files::of(world)->prefabs.read_file(path);
  if (!document) return document.error();
  return scene::load(world, *document);
}

Result<Entity> instantiate(World& world, std::string_view path, Entity parent) {
  if (parent && !world.exists(parent))
    return Error{std::string(path) + ": its parent, " + to_string(parent) + ", is dead"};
  const Result<scene::OpenPrefab> prefab = scene::open_prefab(world, path);
  if (!prefab) return prefab.error();
  return prefab->plan->spawn(world, document::FileKind::prefab, parent).front();
}

Status save_scene(World& world, std::string_view path) {
  const auto files = scene::Files::of(world);
  const Result<document::Document> captured = scene::capture_whole(world, files->resources);
  if (!captured) return document::not_written(path, captured.error().message);
  const std::string text = to_text(*captured);
  const Result<document::Document> read = document::read_back(text, path);
  if (!read) return read.error();
  std::vector<document::Problem> problems;
  const std::vector<document::Node> nodes = scene::nodes_of(*read, *files, problems);
  const scene::Plan trial(world, nodes, problems);
  if (const Status sound = scene::check_problems(problems); !sound)
    return document::not_written(path, sound.error().message);
  return document::write_text_file(document::join_path(files->prefabs.folder(), path), text);
}

}  // namespace vitrine
