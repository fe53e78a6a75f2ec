// I5 with no ECS: each body is an object on the heap, and cells hold pointers. The steps are those
// of I5, the copied lists too, so that only the storage differs.
#include "designs/makers.hpp"

#include <map>
#include <unordered_map>

namespace study {
namespace {

class PlainObjects final : public Simulation {
 public:
  explicit PlainObjects(const Rules& rules) : rules_(rules) {
    const CellKey last = last_cell(rules);
    for (int y = -1; y <= last.y; ++y) {
      for (int x = -1; x <= last.x; ++x) squares_.push_back({.key = {x, y}});
    }
    for (Square& square : squares_) grid_[square.key] = &square;
    objects_.push_back(std::make_unique<Object>(Object{.body = player_body}));
  }

  void add(const Enemy& added) override {
    const auto number = static_cast<std::uint32_t>(objects_.size());
    objects_.push_back(std::make_unique<Object>(Object{.number = number, .at = added.at}));
  }

  void prepare() override {
    for (const auto& object : objects_) steer(object->at, object->motion);
    for (Square& square : squares_) square.objects.clear();
  }

  void collide() override {
    for (const auto& object : objects_) {
      object->at += integrate(object->motion);
      const auto square = grid_.find(cell_of(rules_, object->at));
      if (square != grid_.end()) square->second->objects.push_back(object.get());
    }
    for (const Square& square : squares_) detect(square);
    for (const auto& [a, b, found] : meetings_) {
      push_apart(rules_, found, a->at, a->body, b->at, b->body);
      if (!is_significant(rules_, a->body, b->body)) continue;
      normals_[{a->number, b->number}] = found.normal;
      normals_[{b->number, a->number}] = -found.normal;
    }
  }

  void clean_up() override {
    meetings_.clear();
    normals_.clear();
  }

  std::vector<Vec2> positions() override {
    std::vector<Vec2> all;
    all.reserve(objects_.size());
    for (const auto& object : objects_) all.push_back(object->at);
    return all;
  }

  std::vector<BodyPair> contacts() override {
    std::vector<BodyPair> all;
    for (const auto& [pair, normal] : normals_) all.push_back(pair);
    return all;
  }

 private:
  struct Object {
    std::uint32_t number = 0;
    Vec2 at{0};
    Body body;
    Motion motion;
  };
  struct Square {
    CellKey key;
    std::vector<Object*> objects;
  };
  struct Meeting {
    Object* a;
    Object* b;
    Touch touch;
  };

  void detect(const Square& square) {
    for (const CellKey step : block_of_nine) {
      const auto neighbour = grid_.find({square.key.x + step.x, square.key.y + step.y});
      if (neighbour == grid_.end()) continue;
      // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
      const std::vector<Object*> others{neighbour->second->objects};
      for (Object* a : square.objects) {
        for (Object* b : others) {
          if (a->number >= b->number || !may_touch(a->body, b->body)) continue;
          if (const auto found = touch(a->at, a->body, b->at, b->body)) {
            meetings_.push_back({a, b, *found});
          }
        }
      }
    }
  }

  Rules rules_;
  std::vector<std::unique_ptr<Object>> objects_;
  std::vector<Square> squares_;
  std::unordered_map<CellKey, Square*, HashCellKey> grid_;
  std::vector<Meeting> meetings_;
  std::map<BodyPair, Vec2> normals_;
};

}  // namespace

std::unique_ptr<Simulation> make_plain_objects(const Rules& rules, unsigned /*threads*/) {
  return std::make_unique<PlainObjects>(rules);
}

}  // namespace study
