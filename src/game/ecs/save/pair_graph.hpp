// The saved pairs of one relation, for checking them in time and memory that follow their number,
// whatever their order and their entities' indices.
#pragma once

#include "game/ecs/storage/flat_map.hpp"

#include <vitrine/entity.hpp>

#include <cstddef>
#include <optional>
#include <vector>

namespace vitrine::detail::inline ecs {

class PairGraph {
 public:
  // Returns how many targets the source now has.
  std::size_t add(Entity source, Entity target) {
    const std::size_t to = node_of(target);
    Node& from = nodes_[node_of(source)];
    edges_.push_back({to, from.first_edge});
    from.first_edge = edges_.size() - 1;
    return ++from.targets;
  }

  // Walks depth first, using up the edges: one that leads back into the path closes a cycle.
  [[nodiscard]] std::optional<Entity> entity_in_a_cycle() {
    std::vector<std::size_t> path;
    for (std::size_t start = 0; start < nodes_.size(); ++start) {
      for (path.assign(1, start); !path.empty();) {
        Node& node = nodes_[path.back()];
        node.on_path = node.first_edge != none;
        if (!node.on_path) {
          path.pop_back();
          continue;
        }
        const Edge edge = edges_[node.first_edge];
        node.first_edge = edge.next;
        if (nodes_[edge.to].on_path) return node.entity;
        path.push_back(edge.to);
      }
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t none = ~std::size_t{0};

  struct Node {
    Entity entity;
    std::size_t first_edge = none;
    std::size_t targets = 0;
    bool on_path = false;
  };
  struct Edge {
    std::size_t to;
    std::size_t next;
  };

  std::size_t node_of(Entity entity) {
    std::size_t& number = numbers_[entity.bits()];
    if (number == 0) {
      nodes_.push_back({entity});
      number = nodes_.size();
    }
    return number - 1;
  }

  FlatMap<std::size_t> numbers_;  // from 1
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
};

}  // namespace vitrine::detail::inline ecs
