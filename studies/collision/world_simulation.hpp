// The scene in a World. A design adds its systems to the phases "prepare", "collide" and
// "clean_up".
#pragma once

#include "simulation.hpp"

#include <vitrine/ecs.hpp>

namespace study {

using vitrine::Entity;
using vitrine::Query;
using vitrine::Res;
using vitrine::Schedule;
using vitrine::World;

struct Visible {};

// The relation that gameplay sees. Like any other by default, it is stored beside the archetypes.
struct CollidedWith {};

class WorldSimulation : public Simulation {
 public:
  WorldSimulation(const Rules& rules, unsigned threads);

  void prepare() override { schedule_.run_phase(world_, "prepare", step_seconds); }
  void collide() override { schedule_.run_phase(world_, "collide", step_seconds); }
  void clean_up() override { schedule_.run_phase(world_, "clean_up", step_seconds); }
  void end_frame() override { world_.end_frame(); }
  World* world() override { return &world_; }

 protected:
  [[nodiscard]] std::vector<BodyPair> pairs_of(vitrine::ComponentId relation);

  vitrine::ThreadPool pool_;
  World world_;
  Schedule schedule_;
  std::vector<Entity> bodies_;
};

// Adds a design's resources and systems, and returns the relation that it publishes.
using Install = vitrine::ComponentId(World& world, Schedule& schedule);
Install install_i1, install_i2, install_i3, install_i4, install_i5, install_i6;

[[nodiscard]] std::unique_ptr<Simulation> make_with(Install& install, const Rules& rules);

}  // namespace study
