// Instantiating prefabs and cloning. Both first describe the tree to copy as a list of nodes, then
// fill each node's rows in bulk for all copies at once, and last mend the references among them.
#include "base/lists.hpp"
#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"
#include "game/snapshot/comeback.hpp"
#include "game/value/walks.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

namespace vitrine::detail::inline ecs {
namespace {

struct PairModel {
  Component* relation;
  Entity target;
  const void* data;
};

class TreeCopier {
 public:
  enum class Mode : bool { clone, instantiate };

  TreeCopier(WorldState& world, Mode mode, Entity root)
      : world_(world),
        mode_(mode),
        child_of_(resolve(world, RelationKey<ChildOf>::key)),
        variant_of_(resolve(world, RelationKey<VariantOf>::key)),
        prefab_(resolve(world, ComponentKey<Prefab>::key)) {
    world.registry.sort_side_storage();
    nodes_.push_back({.layers = layers_of(root)});
    for (std::size_t node = 0; node < nodes_.size() && !endless_; ++node) describe(node);
  }

  void override_root(Component& component, const void* value) {
    put(nodes_.front().prototypes, {&component, value});
  }

  // Reports why it cannot be done.
  [[nodiscard]] bool check() const {
    if (endless_) {
      report_misuse(world_, {"instantiate: the prefab ", to_string(nodes_.front().layers.back()),
                             " contains a variant of itself"});
      return false;
    }
    for (const Node& node : nodes_) {
      for (const Prototype& prototype : node.prototypes) {
        if (!check_copyable(*prototype.component, node)) return false;
      }
      for (const PairModel& pair : node.pairs) {
        if (!check_copyable(*pair.relation, node)) return false;
      }
    }
    return true;
  }

  void copy(std::span<const Entity> roots) {
    const Hold hold{world_};
    roots_ = roots;
    descendants_.resize((nodes_.size() - 1) * roots.size());
    world_.index.take(descendants_);
    {
      const Cleanup give_back{[&] { give_back_unplaced(world_, descendants_); }};
      for (std::size_t node = 0; node < nodes_.size(); ++node)
        place_copies(world_, nodes_[node].prototypes, copies_of(node));
    }
    for (std::size_t node = 0; node < nodes_.size(); ++node) remap_components(node);
    // Prototypes point into rows, which a grouped pair may move, so they are not read from here on.
    for (std::size_t node = 0; node < nodes_.size(); ++node) copy_pairs(node);
    if (const Entity parent = first_target(child_of_, nodes_.front().layers.back());
        parent && mode_ == Mode::clone) {
      child_of_.pairs->insert(roots.front(), parent, tag_column);
    }
    for (std::size_t node = 0; node < nodes_.size(); ++node)
      announce_copies(world_, nodes_[node].prototypes, copies_of(node));
  }

 private:
  struct Node {
    std::vector<Entity> layers;  // The entities that it is made of; later ones override earlier.
    std::size_t parent = 0;
    std::size_t depth = 0;
    std::vector<Prototype> prototypes;
    std::vector<PairModel> pairs;

    [[nodiscard]] bool is_made_of(Entity entity) const { return contains(layers, entity); }
  };

  static void put(std::vector<Prototype>& prototypes, const Prototype& prototype) {
    std::erase_if(prototypes,
                  [&](const Prototype& old) { return old.component == prototype.component; });
    prototypes.push_back(prototype);
  }

  [[nodiscard]] std::vector<Entity> layers_of(Entity entity) const {
    std::vector<Entity> layers{entity};
    while (mode_ == Mode::instantiate && (entity = first_target(variant_of_, entity)))
      layers.push_back(entity);
    std::reverse(layers.begin(), layers.end());
    return layers;
  }

  void describe(std::size_t number) {
    const std::size_t first_child = nodes_.size();
    for (std::size_t layer = 0; layer < nodes_[number].layers.size(); ++layer) {
      const Entity entity = nodes_[number].layers[layer];
      repeats_ = repeats_ || node_of_.find(entity.bits()) != nullptr;
      node_of_[entity.bits()] = number;
      for_each_component(world_, entity, [&](Component& component, const void* value) {
        if (component.role == Role::group || (mode_ == Mode::instantiate && &component == &prefab_))
          return;
        put(nodes_[number].prototypes, {&component, value});
      });
      describe_pairs(nodes_[number], entity);
      describe_children(number, entity, first_child);
    }
  }

  void describe_pairs(Node& node, Entity entity) {
    for (Component* relation : world_.registry.relations) {
      if (relation == &child_of_ || (relation == &variant_of_ && mode_ == Mode::instantiate))
        continue;
      const RelationStore& pairs = *relation->pairs;
      pairs.for_each(pairs.list(entity, Side::source), Side::source, [&](const Link& link) {
        node.pairs.push_back({relation, link.pair.target, link.pair.data});
      });
    }
  }

  // The name that a copy gets.
  [[nodiscard]] std::string_view name_of(std::span<const Entity> layers) const {
    const World& world = *world_.owner;
    for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
      if (const EntityName* name = world.try_get<EntityName>(*layer)) return name->text;
    }
    return {};
  }

  // A child overrides the first of its name from earlier layers that no sibling has overridden.
  void describe_children(std::size_t number, Entity entity, std::size_t first_child) {
    std::multimap<std::string_view, std::size_t> inherited;
    const RelationStore& pairs = *child_of_.pairs;
    const RelationStore::List children = pairs.list(entity, Side::target);
    for (std::size_t child = first_child; children.size != 0 && child < nodes_.size(); ++child)
      inherited.emplace(name_of(nodes_[child].layers), child);
    inherited.erase(std::string_view{});
    const std::size_t depth = nodes_[number].depth + 1;
    pairs.for_each(children, Side::target, [&](const Link& link) {
      const std::vector<Entity> layers = layers_of(link.source);
      endless_ = endless_ || (layers.size() > 1 && is_above(number, link.source));
      const std::string_view name = inherited.empty() ? std::string_view{} : name_of(layers);
      const auto namesake = inherited.lower_bound(name);
      if (namesake == inherited.end() || namesake->first != name) {
        nodes_.push_back({.layers = layers, .parent = number, .depth = depth});
        return;
      }
      Node& node = nodes_[inherited.extract(namesake).mapped()];
      // Both may be variants of one prefab, whose values and children count once.
      for (const Entity layer : layers) {
        if (!node.is_made_of(layer)) node.layers.push_back(layer);
      }
    });
  }

  [[nodiscard]] bool is_above(std::size_t number, Entity entity) const {
    for (;; number = nodes_[number].parent) {
      if (nodes_[number].is_made_of(entity)) return true;
      if (number == 0) return false;
    }
  }

  [[nodiscard]] bool check_copyable(const Component& component, const Node& node) const {
    if (can_copy(*component.type)) return true;
    report_misuse(world_,
                  {"entity ", to_string(node.layers.back()), " cannot be copied, because its ",
                   why_not_copyable(*component.type, std::string(component.name))});
    return false;
  }

  [[nodiscard]] std::span<const Entity> copies_of(std::size_t node) const {
    return node == 0 ? roots_
                     : std::span{descendants_}.subspan((node - 1) * roots_.size(), roots_.size());
  }

  [[nodiscard]] std::size_t distance(std::size_t a, std::size_t b) const {
    std::size_t steps = 0;
    for (; a != b; ++steps) {
      std::size_t& deeper = nodes_[a].depth >= nodes_[b].depth ? a : b;
      deeper = nodes_[deeper].parent;
    }
    return steps;
  }

  // A prefab can be nested in a tree more than once. A reference then means the nearest one.
  [[nodiscard]] std::optional<std::size_t> node_for(std::size_t from, Entity original) {
    const std::size_t* known = node_of_.find(original.bits());
    if (known == nullptr) return std::nullopt;
    std::size_t nearest = *known;
    for (std::size_t other = 0; repeats_ && other < nodes_.size(); ++other) {
      if (nodes_[other].is_made_of(original) && distance(from, other) < distance(from, nearest))
        nearest = other;
    }
    return nearest;
  }

  void remap(const Component& component, void* value, std::size_t node, std::size_t copy) {
    value::visit_entities(*component.type, value, [&](Entity& entity) {
      if (const auto original = node_for(node, entity)) entity = copies_of(*original)[copy];
    });
  }

  void remap_components(std::size_t node) {
    const std::span<const Entity> copies = copies_of(node);
    for (const Prototype& prototype : nodes_[node].prototypes) {
      const Component& component = *prototype.component;
      warn_if_entities_hide(world_, component);
      for (std::size_t copy = 0; component.holds_entities && copy < copies.size(); ++copy) {
        remap(component, value_of(world_, component, copies[copy]), node, copy);
      }
    }
  }

  void copy_pairs(std::size_t node) {
    const std::span<const Entity> copies = copies_of(node);
    for (std::size_t copy = 0; node != 0 && copy < copies.size(); ++copy) {
      child_of_.pairs->insert(copies[copy], copies_of(nodes_[node].parent)[copy], tag_column);
    }
    for (const PairModel& pair : nodes_[node].pairs) {
      Component& relation = *pair.relation;
      const auto inner = node_for(node, pair.target);
      const std::span<const Entity> targets = inner ? copies_of(*inner) : std::span<const Entity>{};
      // The outsider can have only one partner, and keeps the original.
      if (!inner && relation.options.symmetric && relation.options.exclusive) continue;
      for (std::size_t copy = 0; copy < copies.size(); ++copy) {
        const Entity target = targets.empty() ? pair.target : targets[copy];
        if (relate_now(world_, relation, copies[copy], target, ValueSource::copied(pair.data)) &&
            relation.holds_entities) {
          remap(relation, find_pair_data(relation, copies[copy], target), node, copy);
        }
      }
    }
  }

  WorldState& world_;
  Mode mode_;
  Component& child_of_;
  Component& variant_of_;
  Component& prefab_;
  std::vector<Node> nodes_;
  FlatMap<std::size_t> node_of_;
  bool repeats_ = false;
  bool endless_ = false;
  std::span<const Entity> roots_;
  std::vector<Entity> descendants_;
};

}  // namespace

void warn_if_entities_hide(const WorldState& world, const Component& component) {
  if (std::exchange(component.checked_for_hidden_entities, true)) return;
  const TypeInfo* part = value::part_that_may_hide_entities(*component.type);
  if (part == nullptr) return;
  world.audience.warn({component.name, " was copied to new entities, but ", part->name,
                       " cannot be seen into. If it holds an Entity, that still names the "
                       "original; describe the type to make it follow"});
}

bool instantiate_now(WorldState& world, Entity prefab, const SpawnRecipe& overrides,
                     const void* const* values, std::span<const Entity> roots) {
  TreeCopier copier{world, TreeCopier::Mode::instantiate, prefab};
  for (Component* component : overrides.components) copier.override_root(*component, *values++);
  if (!copier.check()) return false;
  copier.copy(roots);
  return true;
}

void clone_now(WorldState& world, Entity original, Entity root) {
  TreeCopier copier{world, TreeCopier::Mode::clone, original};
  if (copier.check()) copier.copy({&root, 1});
}

void instantiate_copies(Core& core, Entity prefab, const Signature& overrides,
                        const void* const* values, std::span<Entity> roots) {
  WorldState& world = state_of(core);
  if (roots.empty() || !require_entity(world, "instantiate", type_of<Prefab>().name, prefab))
    return;
  SpawnRecipe& recipe = recipe_for(world, overrides);
  const bool at_once = world.depth == 0;
  const Hold hold{world};
  if (at_once) {
    world.index.take(roots);
    Cleanup give_back{[&] { give_back_unplaced(world, roots); }};
    if (instantiate_now(world, prefab, recipe, values, roots)) give_back.dismiss();
    return;
  }
  CommandBuilder builder{world,
                         {.kind = Command::Kind::instantiate, .entity = prefab, .recipe = &recipe},
                         recipe.components.size()};
  for (const Component* component : recipe.components) {
    builder.add_value(*component->type, ValueSource::copied(*values++));
  }
  builder.promise_roots(roots);
  builder.queue();
}

}  // namespace vitrine::detail::inline ecs

namespace vitrine {

// It goes through the queue even outside a loop, which gives back the handle on failure.
Entity World::clone(Entity original) {
  detail::WorldState& world = detail::state_of(*core_);
  Entity root;
  if (!detail::require_entity(world, "clone", type_of<Entity>().name, original)) return root;
  const detail::Hold hold{world};
  detail::CommandBuilder builder{world, {.kind = detail::Command::Kind::clone, .entity = original}};
  builder.promise_roots({&root, 1});
  builder.queue();
  return root;
}

}  // namespace vitrine
