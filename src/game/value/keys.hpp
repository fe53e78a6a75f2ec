// Finding an element of a set or a map by its key, in live and stored values alike.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "game/value/cursor.hpp"

namespace vitrine::value {

// The one whole number, entity or string that a container's key comes down to. Absent if its keys
// are of another sort, or if it has none.
template <class Type>
[[nodiscard]] Type simple_key_type(Type container);

// The bytes of such a key, from the text of a string, an enumerator's name, or a decimal number. An
// entity is the number of its bits. Nothing if the text does not suit the type.
template <class Type>
[[nodiscard]] std::optional<std::string> key_bytes(Type key, std::string_view text);

// The last element with that key, or absent. The container must have a simple_key_type().
template <class Type>
[[nodiscard]] Cursor<Type> element_with_key(Cursor<Type> container, std::string_view bytes);
// Of a multiset or a multimap: all of them.
template <class Type>
[[nodiscard]] std::vector<Cursor<Type>> elements_with_key(Cursor<Type> container,
                                                          std::string_view bytes);

}  // namespace vitrine::value
