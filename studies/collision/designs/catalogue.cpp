#include "designs/makers.hpp"
#include "world_simulation.hpp"

namespace study {
namespace {

template <Install& install>
std::unique_ptr<Simulation> make_published(const Rules& rules, unsigned /*threads*/) {
  return make_with(install, rules);
}

constexpr Design catalogue[] = {
    {"I1", "Relationships", make_published<install_i1>},
    {"I2", "Non-fragmenting relationships", make_published<install_i2>},
    {"I3", "Record entity", make_published<install_i3>},
    {"I4", "Record list", make_published<install_i4>},
    {"I5", "Per-cell hashing", make_published<install_i5>},
    {"I6", "Per-entity hashing", make_published<install_i6>},
    {"I7", "Sorted flat cells", make_engine, true},
    {"objects", "I5 as plain objects", make_plain_objects},
#ifdef STUDY_HAS_ENTT
    {"entt", "I5 on EnTT", make_on_entt},
#endif
};

}  // namespace

std::span<const Design> designs() { return catalogue; }

const Design* find_design(std::string_view name) {
  for (const Design& design : catalogue) {
    if (design.name == name) return &design;
  }
  return nullptr;
}

}  // namespace study
