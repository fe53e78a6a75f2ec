// Sets and maps by their keys. A Reference's step has room for one number, so a key gets one: a
// scalar's is its bits, and any other's its hash. The keys that a run of a script has used are
// remembered, so that the container can look them up; an older one is searched for.
#pragma once

#include "game/reflect/scratch_object.hpp"
#include "game/value/containers.hpp"

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

namespace vitrine::script {

class Keys {
 public:
  [[nodiscard]] std::size_t number_of(value::Live key);
  // Absent if it is forgotten, and the container does not have it. It may point to `number`.
  [[nodiscard]] value::Live key_with(const std::size_t& number, value::Live container);
  // The list as which a script sees the values of one key.
  [[nodiscard]] const TypeInfo& group_type(const TypeInfo& multimap);
  // As read_group and write_group. An unordered multimap lists a key's values sorted, but they must
  // not change places under a loop that writes to them. So their order lasts until the run ends.
  void read_in_order(value::Live multimap, value::Live key, std::size_t number,
                     value::Live group) const;
  void write_in_order(value::Live multimap, value::Live key, std::size_t number, value::Live group);

  // The game's code, which destroys the keys, may be replaced between runs.
  void end_run() {
    known_.clear();
    orders_.clear();
  }

 private:
  std::map<std::pair<const TypeInfo*, std::size_t>, reflect::ScratchObject> known_;
  std::map<const TypeInfo*, TypeInfo> groups_;
  // By multimap and key: the place in the list of the least value, of the next, and so on.
  std::map<std::pair<const void*, std::size_t>, std::vector<std::size_t>> orders_;
};

[[nodiscard]] inline const TypeInfo& key_type(const TypeInfo& container) {
  return is_map(container.form) ? *container.element->fields[0].type : *container.element;
}
[[nodiscard]] inline const TypeInfo& mapped_type(const TypeInfo& map) {
  return *map.element->fields[1].type;
}

// Absent if there is none.
[[nodiscard]] value::Live find_element(value::Live container, value::Live key);

// Fails unless the container's elements can be made and moved.
void require_fillable(const TypeInfo& container);
// A new element with a copy of the key, for `insert`.
[[nodiscard]] reflect::ScratchObject loose_element(const TypeInfo& container, value::Live key);
// False if its key is taken.
bool insert(value::Live container, const reflect::ScratchObject& element);
// The key must lie outside the container.
void erase_all(value::Live container, value::Live key);

// Copies the values of a multimap's key into a list of its group_type, and moves them back.
void read_group(value::Live multimap, value::Live key, value::Live group);
void write_group(value::Live multimap, value::Live key, value::Live group);

}  // namespace vitrine::script
