#pragma once

#include <vitrine/detail/engine_access.hpp>
#include <vitrine/engine/input.hpp>

namespace vitrine::runtime {

// Makes the World's Input show each fixed step what has happened since its clock's last one.
class InputSteps final : public detail::StepWatcher {
  void step_begins(World& world, std::size_t clock) override {
    if (auto* input = world.try_resource<Input>()) input->begin_step(clock);
  }
  void steps_ended(World& world, std::size_t clock, float) override {
    if (auto* input = world.try_resource<Input>()) input->end_steps(clock);
  }
};

}  // namespace vitrine::runtime
