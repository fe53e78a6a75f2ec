// The value that a Reference leads to now.
//
// The way may lead through values that are made only for this use: a proxy, or the list of a
// multimap's key. They last as long as this does, and store() writes a change back through them.
#pragma once

#include "base/guards.hpp"
#include "engine/script/references.hpp"
#include "game/value/cursor.hpp"

#include <functional>
#include <vector>

namespace vitrine::script {

class Resolved : detail::Immovable {
 public:
  Resolved(Context& context, const Reference& reference, Access access);

  [[nodiscard]] void* object() const { return object_; }
  // If the value is all that a shared pointer leads to, that pointer; else absent.
  [[nodiscard]] value::Live shared_by() const { return holder_; }

  // Call it after changing the value.
  void store() const {
    for (auto at = stores_.rbegin(); at != stores_.rend(); ++at) (*at)();
  }

 private:
  void* enter(Context& context, value::Live container, const std::size_t& index);

  void* object_ = nullptr;
  value::Live holder_;
  std::vector<std::function<void()>> stores_;  // Each owns its value.
};

}  // namespace vitrine::script
