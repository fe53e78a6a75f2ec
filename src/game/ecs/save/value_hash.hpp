#pragma once

#include <vitrine/type_info.hpp>

#include <cstdint>

namespace vitrine::detail::inline ecs {

// Parts that reflection cannot see into may point to themselves, so their bytes say something only
// about an object that never moves.
enum class Opaque : bool { skipped, as_bytes };

// Of what a live object holds, with its strings and vectors, for telling whether it has changed.
[[nodiscard]] std::uint64_t hash_value(const TypeInfo& type, const void* object,
                                       Opaque opaque = Opaque::skipped, std::uint64_t seed = 0);

}  // namespace vitrine::detail::inline ecs
