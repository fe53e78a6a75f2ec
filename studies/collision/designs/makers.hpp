#pragma once

#include "simulation.hpp"

namespace study {

std::unique_ptr<Simulation> make_engine(const Rules& rules, unsigned threads);
std::unique_ptr<Simulation> make_on_entt(const Rules& rules, unsigned threads);
std::unique_ptr<Simulation> make_plain_objects(const Rules& rules, unsigned threads);

}  // namespace study
