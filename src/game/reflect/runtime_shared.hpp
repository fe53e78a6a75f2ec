// Shared pointers whose element type is known only at run time.
#pragma once

#include <vitrine/type_info.hpp>

#include <memory>
#include <optional>
#include <vector>

#include "base/guards.hpp"
#include "game/reflect/scratch_object.hpp"

namespace vitrine::reflect {

// It ends after the pointers and before their types. It then destroys the objects that hold each
// other in a cycle, since no code of the program's knows of them.
class RuntimeShared : detail::Immovable {
 public:
  ~RuntimeShared();

  // The type's element may be set later.
  void describe(TypeInfo& type);

 private:
  using Cell = std::optional<ScratchObject>;

  std::shared_ptr<Cell> make(const TypeInfo& element);

  std::vector<std::weak_ptr<Cell>> made_;
};

}  // namespace vitrine::reflect
