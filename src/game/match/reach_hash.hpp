#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "game/match/value.hpp"
#include "game/snapshot/shared_index.hpp"

namespace vitrine::analysis {

// Hashes the values of one snapshot with all the shared objects that they reach. It does not matter
// with which holder an object is stored, and each object is read once.
class ReachHash {
 public:
  explicit ReachHash(const Schema& schema) : holds_shared_(value::holders_of_shared(schema)) {}

  [[nodiscard]] std::uint64_t of(Value value, std::uint64_t seed);

 private:
  struct Object {
    std::size_t number = 0;  // in the order in which they were met
    std::uint64_t hash = 0;
    bool is_finished = false;  // The hash then covers all that it reaches.
  };

  template <class Name>
  std::uint64_t up_to_pointers(Value value, std::uint64_t seed, const Name& name) const;
  std::uint64_t of_objects_from(Value pointer);

  std::vector<bool> holds_shared_;
  std::map<detail::SharedKey, Object> known_;
};

}  // namespace vitrine::analysis
