#include "world_simulation.hpp"

#include <unordered_map>

namespace study {
namespace {

class PublishedDesign final : public WorldSimulation {
 public:
  PublishedDesign(Install& install, const Rules& rules) : WorldSimulation(rules, 1) {
    const auto steer_all = [](const Position& position, Motion& motion) {
      steer(position.at, motion);
    };
    const auto cull = [](Entity entity, const Position& position, const Visible* visible,
                         Res<const Rules> scene, vitrine::Commands commands) {
      const bool seen = is_visible(*scene, position.at);
      if (seen && visible == nullptr) commands.set(entity, Visible{});
      if (!seen && visible != nullptr) commands.remove<Visible>(entity);
    };
    const auto move = [](Position& position, Motion& motion) { position.at += integrate(motion); };
    schedule_.add("steer", steer_all).in("prepare");
    schedule_.add("cull", cull).in("prepare");
    schedule_.add("move", move).in("collide");
    shared_systems_ = schedule_.systems().size();
    relation_ = install(world_, schedule_);
    bodies_.push_back(world_.spawn(Position{}, player_body));
    schedule_.run_phase(world_, "startup", 0);
  }

  void add(const Enemy& added) override {
    bodies_.push_back(world_.spawn(Position{added.at}, Motion{}, Body{}));
  }
  std::vector<Vec2> positions() override {
    std::vector<Vec2> all;
    all.reserve(bodies_.size());
    for (const Entity body : bodies_) all.push_back(world_.get<Position>(body).at);
    return all;
  }
  std::vector<BodyPair> contacts() override { return pairs_of(relation_); }
  [[nodiscard]] std::size_t systems() const override {
    return schedule_.systems().size() - shared_systems_;
  }

 private:
  vitrine::ComponentId relation_;
  std::size_t shared_systems_;
};

}  // namespace

WorldSimulation::WorldSimulation(const Rules& rules, unsigned threads)
    : pool_(threads), world_({.executor = &pool_}) {
  world_.set_resource(rules);
  for (const char* phase : {"prepare", "collide", "clean_up"}) schedule_.add_phase(phase);
  schedule_.set_parallel(true);
}

std::vector<BodyPair> WorldSimulation::pairs_of(vitrine::ComponentId relation) {
  std::unordered_map<Entity, std::uint32_t> numbers;
  for (std::uint32_t number = 0; number < bodies_.size(); ++number) {
    numbers[bodies_[number]] = number;
  }
  std::vector<BodyPair> pairs;
  for (const Entity body : bodies_) {
    for (const Entity other : world_.targets(body, relation)) {
      pairs.emplace_back(numbers[body], numbers[other]);
    }
  }
  return pairs;
}

std::unique_ptr<Simulation> make_with(Install& install, const Rules& rules) {
  return std::make_unique<PublishedDesign>(install, rules);
}

}  // namespace study
