// A World written in the plainest way, with maps and lists, for the property test to compare with.
#pragma once

#include <vitrine/entity.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace vitrine::test {

enum Part {
  health,
  label,
  frozen,
  burning,
  selected,
  anchor,
  disabled,
  runtime_tag,
  runtime_type,
  legs,
  part_count
};
enum Tie { likes, married_to, member_of, child_of, tie_count };

struct Model {
  struct ModelPair {
    Entity source;
    Entity target;
    int value;
  };

  std::map<Entity, std::map<Part, int>> entities;
  std::vector<ModelPair> pairs[tie_count];  // In the order of relating.
  std::set<Entity> dead;
  std::optional<int> score;
  std::vector<int> unread_events;

  [[nodiscard]] bool alive(Entity entity) const { return entities.contains(entity); }
  [[nodiscard]] bool has(Entity entity, Part part) const {
    return alive(entity) && entities.at(entity).contains(part);
  }

  [[nodiscard]] std::vector<Entity> targets(Tie tie, Entity source) const {
    std::vector<Entity> found;
    for (const ModelPair& pair : pairs[tie]) {
      if (pair.source == source) found.push_back(pair.target);
    }
    return found;
  }

  [[nodiscard]] std::vector<Entity> sources(Tie tie, Entity target) const {
    std::vector<Entity> found;
    for (const ModelPair& pair : pairs[tie]) {
      if (pair.target == target) found.push_back(pair.source);
    }
    return found;
  }

  [[nodiscard]] bool descends_from(Entity entity, Entity ancestor) const {
    const std::vector<Entity> parent = targets(child_of, entity);
    return entity == ancestor || (!parent.empty() && descends_from(parent.front(), ancestor));
  }

  void set(Entity entity, Part part, int value) {
    if (alive(entity)) entities[entity][part] = value;
  }

  void remove(Entity entity, Part part) {
    if (alive(entity)) entities[entity].erase(part);
  }

  void destroy(Entity entity) {
    if (entities.erase(entity) == 0) return;
    dead.insert(entity);
    for (const Entity child : sources(child_of, entity)) destroy(child);
    for (auto& list : pairs) {
      std::erase_if(list, [&](const ModelPair& pair) {
        return pair.source == entity || pair.target == entity;
      });
    }
  }

  void unrelate(Tie tie, Entity source, Entity target) {
    std::erase_if(pairs[tie], [&](const ModelPair& pair) {
      const auto joins = [&](Entity a, Entity b) {
        return a == source && (!target || b == target);
      };
      return joins(pair.source, pair.target) ||
             (tie == married_to && joins(pair.target, pair.source));
    });
  }

  void relate(Tie tie, Entity source, Entity target, int value) {
    if (!alive(source) || !alive(target) || (tie == child_of && descends_from(target, source)))
      return;
    if (tie == married_to || tie == child_of) unrelate(tie, source, {});
    if (tie == married_to) unrelate(tie, target, {});
    const auto known = std::find_if(
        pairs[tie].begin(), pairs[tie].end(),
        [&](const ModelPair& pair) { return pair.source == source && pair.target == target; });
    if (known != pairs[tie].end()) {
      known->value = value;
      return;
    }
    pairs[tie].push_back({source, target, value});
    if (tie == married_to && source != target) pairs[tie].push_back({target, source, value});
  }
};

}  // namespace vitrine::test
