// A game for the tests to kill and stop: particle_game COUNT.
#include "hub/particle_source.hpp"

#include <chrono>
#include <cstdlib>
#include <thread>

int main(int argc, char** argv) {
  particles::ParticleSource source;
  fill(source, argc > 1 ? static_cast<std::uint32_t>(std::atoi(argv[1])) : 10);
  vitrine::Probe probe{source};
  while (true) {
    for (std::size_t i = 0; i < source.particles.size() / 100; ++i) source.particles[i].x += 1;
    probe.end_frame();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}
