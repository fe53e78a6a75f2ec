// An edit's path that adds the keys which it names, as `prices["tea"] = 4` does in C++. A key of
// several parts has a step for each: "grid[=1][=2].value".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "game/value/field_path.hpp"

namespace vitrine::probing {

class KeyedPath {
 public:
  // Nothing unless it leads through a key to a value that may be set, or ends at a key to add.
  static std::optional<KeyedPath> find(const TypeInfo& component, std::string_view text);

  // What is set within the last element. Null if the path only adds its key.
  [[nodiscard]] const value::FieldPath* field() const { return field_ ? &*field_ : nullptr; }
  // After a failure, no key has been added.
  Status write(void* component, const value::FieldValues& values, std::size_t index) const {
    return write_from(0, component, values, index);
  }

 private:
  struct Step {
    value::LivePath to_container;  // from the element of the step before
    std::vector<std::string> key;  // the bytes of each part
  };

  Status write_from(std::size_t first, void* object, const value::FieldValues& values,
                    std::size_t index) const;

  std::vector<Step> steps_;
  std::optional<value::FieldPath> field_;
};

}  // namespace vitrine::probing
