#include <vitrine/ecs.hpp>

#include <cstdio>

int main() {
  vitrine::World world;

  auto type = vitrine::RuntimeType::structure("Mana", {{"points", &vitrine::type_of<float>()}});
  const vitrine::ComponentId mana = *world.define(std::move(*type));
  const vitrine::Entity wizard = world.spawn();
  world.add(wizard, mana);

  const vitrine::QueryTerm terms[] = {{mana, vitrine::QueryTerm::Use::write}};
  world.query(terms).each_chunk([](const vitrine::QueryRun& run) {
    auto* points = static_cast<float*>(run.columns[0]);
    for (std::size_t row = 0; row < run.entities.size(); ++row) points[row] += 5;
  });

  std::printf("%g mana\n", *static_cast<float*>(world.try_get(wizard, mana)));
}

// Prints:
// 5 mana
