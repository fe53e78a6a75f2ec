#pragma once

#include "console/hub/harness.hpp"
#include "console/hub/particle_source.hpp"

namespace vitrine::test {

template <class Kind = particles::ParticleSource>
struct ParticleGame {
  explicit ParticleGame(ProbeOptions options, std::uint32_t count = 10)
      : source(filled(count)), probe(*source, std::move(options)) {}

  static std::unique_ptr<Kind> filled(std::uint32_t count) {
    auto made = std::make_unique<Kind>();
    fill(*made, count);
    return made;
  }

  std::unique_ptr<Kind> source;
  Probe probe;
  GameThread thread{[this] { probe.end_frame(); }};
};

inline ChildProcess start_particle_game(const std::string& address, int count) {
  return ChildProcess({PARTICLE_GAME, std::to_string(count)},
                      {.environment = {{"VITRINE_CONSOLE", address}}});
}

}  // namespace vitrine::test
