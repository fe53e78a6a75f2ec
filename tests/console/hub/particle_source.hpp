// The smallest useful Source: a game that keeps its particles in a plain vector.
#pragma once

#include <vitrine/probe.hpp>
#include <vitrine/reflect.hpp>
#include <vitrine/snapshot_writer.hpp>
#include <vitrine/source.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace particles {

struct Particle {
  float x = 0;
  std::uint64_t seed = 0;
};

class ParticleSource : public vitrine::Source {
 public:
  std::vector<vitrine::Entity> ids;  // ids[i] is Entity{i, 0}
  std::vector<Particle> particles;

  vitrine::SourceInfo info() override { return {.library = "Particles"}; }

  vitrine::Result<vitrine::Snapshot> snapshot() override {
    begin_table();
    add_rows(0, ids.size());
    return writer_.finish();
  }

  vitrine::Result<vitrine::Snapshot> snapshot_of(std::span<const vitrine::Entity> wanted) override {
    begin_table();
    for (const vitrine::Entity id : wanted) {
      if (id.index() < ids.size() && ids[id.index()] == id) add_rows(id.index(), 1);
    }
    return writer_.finish();
  }

  vitrine::Census census() override {
    return {.entities = ids.size(),
            .components = ids.size(),
            .bytes = particles.capacity() * sizeof(Particle)};
  }

 private:
  void begin_table() {
    const vitrine::ComponentIndex particle = writer_.add_component(vitrine::type_of<Particle>());
    writer_.begin_table({&particle, 1});
  }

  void add_rows(std::size_t first, std::size_t count) {
    const void* column = particles.data() + first;
    writer_.add_rows(std::span(ids).subspan(first, count), {&column, 1});
  }

  vitrine::SnapshotWriter writer_;
};

// Values that do not compress, so that a transfer takes its time.
inline void fill(ParticleSource& source, std::uint32_t count) {
  std::uint64_t seed = 1;
  for (std::uint32_t i = 0; i < count; ++i) {
    seed = (seed ^ seed >> 29) * 0xbf58476d1ce4e5b9 + 1;
    source.ids.emplace_back(i, 0);
    source.particles.push_back({static_cast<float>(i), seed});
  }
}

}  // namespace particles
