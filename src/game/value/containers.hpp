// Reading and filling live values whose parts do not simply lie at offsets: sets, maps and types
// with a proxy.
#pragma once

#include <vitrine/status.hpp>

#include <compare>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "base/guards.hpp"
#include "game/reflect/scratch_object.hpp"
#include "game/value/cursor.hpp"

namespace vitrine::value {

// The proxy of an object whose type has one, as it is now.
class Proxy : detail::Immovable {
 public:
  explicit Proxy(Live object);
  ~Proxy();

  [[nodiscard]] Live value() const { return {*object_.type().proxy, place_}; }
  // Sets the object from it, and leaves it moved from.
  Status store() const;

 private:
  Live object_;
  void* place_;
  alignas(std::max_align_t) std::byte small_[64];
  std::optional<reflect::ScratchObject> large_;
};

// An order of any two values of one type that is the same in every process.
[[nodiscard]] std::strong_ordering compare(Live first, Live second);

// A set or a map. One that was rebuilt from a save has only the form, and is a plain vector.
[[nodiscard]] inline bool places_by_key(const TypeInfo& type) {
  return type.operations.find != nullptr;
}

[[nodiscard]] inline Live key_of(const TypeInfo& container, Live element) {
  return is_map(container.form) ? element.child(0) : element;
}

// The elements that a set or a map finds for a key, in the order in which elements() lists them.
[[nodiscard]] std::vector<Live> find_elements(Live container, Live key);

// The most elements that an array, a vector or an optional can have.
[[nodiscard]] std::size_t room_in(const TypeInfo& list);

// Gives a vector or an optional `count` new elements, each set by set(index, element), and stops at
// the first failure. Of an array it sets the first `count`. Two equal keys are a failure too.
Status fill(Live list, std::size_t count, const std::function<Status(std::size_t, Live)>& set);

// Empties a set or a map that can be filled again, and returns what it held.
[[nodiscard]] std::vector<reflect::ScratchObject> drain(Live container);

// Drops the last elements, or adds default ones. A set or a map has room for one of those.
Status set_length(Live sequence, std::size_t count);

// Lets `change` alter an element of a set or a map, and then gives it its new place. After a
// failure the key is as it was.
Status change_key(Live container, Live element, const std::function<Status(Live)>& change);

}  // namespace vitrine::value
