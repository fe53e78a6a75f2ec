// Lets a walk that spells out a whole value follow links to shared objects, and still end.
#pragma once

#include <cstddef>
#include <map>
#include <string_view>

#include "game/match/value.hpp"
#include "game/snapshot/shared_index.hpp"

namespace vitrine::analysis {

// It stops at a link to an object that it is inside of. An object that has links of its own is
// spelled out once, or a mesh of them would be spelled out along every route.
class SharedWalk {
 public:
  // Calls visit(Value) with the value, resolved() unless the walk stops there. Every value of the
  // walk goes through it. `written` is the size of the output so far.
  template <class Visit>
  void enter(Value value, std::size_t written, const Visit& visit) {
    if (is_link(value)) {
      ++links_;
      const auto met = may_repeat_.find(detail::shared_key(value));
      const bool is_new = met == may_repeat_.end();
      if (depth_ < deepest && (is_new || (met->second && written < most_with_repeats)))
        value = resolved(value);
    }
    const bool is_object = value.identity() != 0 && value.length() != 0;
    const std::size_t links_before = links_;
    if (is_object) may_repeat_[detail::shared_key(value)] = false;
    ++depth_;
    visit(value);
    --depth_;
    if (is_object) may_repeat_[detail::shared_key(value)] = links_ == links_before;
  }

  // What stands for a pointer that enter() has left without its value.
  [[nodiscard]] std::string_view in_place_of(Value pointer) const {
    if (!is_link(pointer)) return "(shared; not in this snapshot)";
    return may_repeat_.contains(detail::shared_key(pointer)) ? "(shared; as above)"
                                                             : "(shared; nested too deeply)";
  }

 private:
  static constexpr std::size_t deepest = 256;
  static constexpr std::size_t most_with_repeats = std::size_t{64} << 20;

  std::map<detail::SharedKey, bool> may_repeat_;
  std::size_t links_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace vitrine::analysis
