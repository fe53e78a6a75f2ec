// I5 on EnTT, step for step, so that only the storage differs. It looks components up in their
// pools directly, which is EnTT's fastest way. EnTT has no relations, so gameplay reads the map of
// normals.
#include "designs/makers.hpp"

#include <entt/entity/registry.hpp>

#include <map>
#include <unordered_map>

namespace study {
namespace {

class OnEntt final : public Simulation {
 public:
  explicit OnEntt(const Rules& rules) : rules_(rules) {
    const CellKey last = last_cell(rules);
    for (int y = -1; y <= last.y; ++y) {
      for (int x = -1; x <= last.x; ++x) {
        squares_.emplace(grid_[{x, y}] = registry_.create(), Square{.key = {x, y}});
      }
    }
    player_ = registry_.create();
    positions_.emplace(player_);
    bodies_.emplace(player_, player_body);
  }

  void add(const Enemy& added) override {
    const entt::entity entity = registry_.create();
    positions_.emplace(entity, added.at);
    bodies_.emplace(entity);
    registry_.emplace<Motion>(entity);
  }

  void prepare() override {
    registry_.view<const Position, Motion>().each(
        [](const Position& position, Motion& motion) { steer(position.at, motion); });
    for (Square& square : squares_) square.bodies.clear();
  }

  void collide() override {
    registry_.view<Position, Motion>().each(
        [](Position& position, Motion& motion) { position.at += integrate(motion); });
    for (const auto [entity, position] : positions_.each()) {
      const auto square = grid_.find(cell_of(rules_, position.at));
      if (square != grid_.end()) squares_.get(square->second).bodies.push_back(entity);
    }
    for (const Square& square : squares_) detect(square);
    for (const auto& [a, b, found] : meetings_) {
      const Body& a_body = bodies_.get(a);
      const Body& b_body = bodies_.get(b);
      push_apart(rules_, found, positions_.get(a).at, a_body, positions_.get(b).at, b_body);
      if (!is_significant(rules_, a_body, b_body)) continue;
      normals_[{number_of(a), number_of(b)}] = found.normal;
      normals_[{number_of(b), number_of(a)}] = -found.normal;
    }
  }

  void clean_up() override {
    meetings_.clear();
    normals_.clear();
  }

  std::vector<Vec2> positions() override {
    std::vector<Vec2> all(positions_.size());
    for (const auto [entity, position] : positions_.each()) all[number_of(entity)] = position.at;
    return all;
  }

  std::vector<BodyPair> contacts() override {
    std::vector<BodyPair> all;
    for (const auto& [pair, normal] : normals_) all.push_back(pair);
    return all;
  }

 private:
  struct Square {
    CellKey key;
    std::vector<entt::entity> bodies;
  };
  struct Meeting {
    entt::entity a;
    entt::entity b;
    Touch touch;
  };

  [[nodiscard]] std::uint32_t number_of(entt::entity entity) const {
    return entt::to_entity(entity) - entt::to_entity(player_);
  }

  void detect(const Square& square) {
    for (const CellKey step : block_of_nine) {
      const auto neighbour = grid_.find({square.key.x + step.x, square.key.y + step.y});
      if (neighbour == grid_.end()) continue;
      // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
      const std::vector<entt::entity> others{squares_.get(neighbour->second).bodies};
      for (const entt::entity a : square.bodies) test(a, others);
    }
  }

  void test(entt::entity a, const std::vector<entt::entity>& others) {
    const Body& a_body = bodies_.get(a);
    const Vec2 a_at = positions_.get(a).at;
    for (const entt::entity b : others) {
      if (a >= b) continue;
      const Body& b_body = bodies_.get(b);
      if (!may_touch(a_body, b_body)) continue;
      if (const auto found = touch(a_at, a_body, positions_.get(b).at, b_body)) {
        meetings_.push_back({a, b, *found});
      }
    }
  }

  Rules rules_;
  entt::registry registry_;
  entt::storage_for_t<Position>& positions_ = registry_.storage<Position>();
  entt::storage_for_t<Body>& bodies_ = registry_.storage<Body>();
  entt::storage_for_t<Square>& squares_ = registry_.storage<Square>();
  entt::entity player_;
  std::unordered_map<CellKey, entt::entity, HashCellKey> grid_;
  std::vector<Meeting> meetings_;
  std::map<BodyPair, Vec2> normals_;
};

}  // namespace

std::unique_ptr<Simulation> make_on_entt(const Rules& rules, unsigned /*threads*/) {
  return std::make_unique<OnEntt>(rules);
}

}  // namespace study
