// What a valid snapshot may hold. docs/snapshot-format.md states the same figures.
#pragma once

#include <cstddef>
#include <cstdint>

namespace vitrine::detail {

inline constexpr std::uint32_t max_record_size = 1U << 28;
inline constexpr std::size_t max_heap_size = 0xffff'ffffU;
// Types held within each other in place, and vectors and optionals within each other in one value.
inline constexpr std::uint32_t max_type_depth = 64;
inline constexpr std::uint32_t max_value_depth = 128;
// Fields with those of nested types, an array's element counting once: in one type, and in all
// components together.
inline constexpr std::uint64_t max_type_fields = 1U << 16;
inline constexpr std::uint64_t max_schema_fields = 1U << 22;
// Of the encoded schema, and of the encoded list of tables and pools.
inline constexpr std::uint64_t max_description_size = std::uint64_t{64} << 20;
inline constexpr std::uint64_t default_max_snapshot_bytes = std::uint64_t{64} << 30;

}  // namespace vitrine::detail
