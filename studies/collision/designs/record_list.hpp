// What follows detection in I4, I5 and I6: resolve, publish and clean up a list of records.
#pragma once

#include "designs/record.hpp"

#include <map>
#include <utility>
#include <vector>

namespace study {

// A resource.
struct Records {
  static constexpr vitrine::ComponentOptions vitrine_options{.saved = false};

  std::vector<Record> all;
  std::vector<Record> significant;
  std::map<std::pair<Entity, Entity>, Vec2> normals;
};

// They follow the system "detect", which fills Records::all.
vitrine::ComponentId install_record_list(World& world, Schedule& schedule);

}  // namespace study
