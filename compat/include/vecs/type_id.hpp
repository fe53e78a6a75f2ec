#pragma once

#include <vitrine/world.hpp>

#include "vecs/handle.hpp"

#include <cstddef>
#include <optional>
#include <type_traits>

namespace vecs {

namespace detail {

using ComponentOf = vitrine::ComponentId (*)(vitrine::World&);

template <class T>
inline constexpr bool is_handle = std::is_same_v<std::remove_cvref_t<T>, Handle>;

// Null for Handle, which every entity has and no World stores.
template <class T>
constexpr ComponentOf component_of() {
  if constexpr (is_handle<T>) {
    return nullptr;
  } else {
    return [](vitrine::World& world) { return world.id<std::remove_cvref_t<T>>(); };
  }
}

// A hash of the type's name, moved on where another type has it already. Passing `component` lets
// the number be used in place of the type.
std::size_t type_number(const vitrine::TypeInfo& type, ComponentOf component = nullptr);

// The component or the tag that a number stands for.
vitrine::ComponentId component_or_tag(vitrine::World& world, std::size_t number);

// The reverse, for a component or tag that an entity has. A tag with a name has no number.
std::optional<std::size_t> number_of(const vitrine::World& world, vitrine::ComponentId component);

}  // namespace detail

// A number for each type, to use wherever a tag is taken.
template <class T>
std::size_t Type() {
  using Bare = std::remove_cvref_t<T>;
  if constexpr (std::is_same_v<T, Bare>) {
    static const std::size_t number =
        detail::type_number(vitrine::type_of<T>(), detail::component_of<T>());
    return number;
  } else {
    return Type<Bare>();
  }
}

}  // namespace vecs
