// I7: the engine's own collision, as any game gets it. The work is in src/engine/collision.
//
// Cells are not entities, nor lists: the bodies are sorted by cell into flat arrays. Three
// neighbouring cells are then one run, tested eight at a time; half the block of nine is enough;
// and stretches of the array go to different threads. The World is read once and written once.
#include "designs/makers.hpp"
#include "engine/collision/install.hpp"
#include "world_simulation.hpp"

#include <vitrine/engine/transform.hpp>

namespace study {
namespace {

using vitrine::Collider;
using vitrine::Shape;
using vitrine::Transform;

class EngineDesign final : public WorldSimulation {
 public:
  EngineDesign(const Rules& rules, unsigned threads)
      : WorldSimulation(rules, threads), enemies_report_(rules.publish_all ? enemy : 0) {
    const auto steer_all = [](const Transform& transform, Motion& motion) {
      steer(Vec2{transform.position}, motion);
    };
    const auto move = [](Transform& transform, Motion& motion) {
      transform.position += vitrine::Vec3{integrate(motion), 0};
    };
    schedule_.add("steer", steer_all).in("prepare");
    schedule_.add("move", move).in("collide");
    world_.set_resource(vitrine::CollisionSettings{.push = rules.push, .passes = 1});
    vitrine::collision::install(world_, schedule_, {.executor = &pool_, .phase = "collide"});
    bodies_.push_back(world_.spawn(Transform{}, Collider{.shape = Shape::circle,
                                                         .is_static = true,
                                                         .radius = body_radius,
                                                         .layer = player,
                                                         .mask = enemy}));
  }

  void add(const Enemy& added) override {
    const Transform transform{.position = {added.at, 0}, .rotation = {0, 0, added.degrees}};
    const Collider collider{.shape = added.rectangle != Vec2{0} ? Shape::rectangle : Shape::circle,
                            .is_static = added.is_static,
                            .radius = added.radius,
                            .size = {added.rectangle, 0},
                            .layer = enemy,
                            .report = enemies_report_};
    bodies_.push_back(added.is_static ? world_.spawn(transform, collider)
                                      : world_.spawn(transform, collider, Motion{}));
  }
  std::vector<Vec2> positions() override {
    std::vector<Vec2> all;
    all.reserve(bodies_.size());
    for (const Entity body : bodies_) all.emplace_back(world_.get<Transform>(body).position);
    return all;
  }
  std::vector<BodyPair> contacts() override {
    return pairs_of(world_.id<vitrine::CollidedWith, vitrine::Role::relation>());
  }
  [[nodiscard]] std::size_t systems() const override { return 1; }

 private:
  std::uint32_t enemies_report_;
};

}  // namespace

std::unique_ptr<Simulation> make_engine(const Rules& rules, unsigned threads) {
  return std::make_unique<EngineDesign>(rules, threads);
}

}  // namespace study
