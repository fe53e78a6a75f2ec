// A game for the tests to kill and stop: particle_game COUNT. It prints a dot now and then.
#include "console/hub/particle_source.hpp"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

int main(int argc, char** argv) {
  particles::ParticleSource source;
  fill(source, argc > 1 ? static_cast<std::uint32_t>(std::atoi(argv[1])) : 10);
  vitrine::Probe probe{source};
  for (unsigned frame = 1;; ++frame) {
    if (frame % 100 == 0) std::fputc('.', stderr);
    for (std::size_t i = 0; i < source.particles.size() / 100; ++i) source.particles[i].x += 1;
    probe.end_frame();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}
