// What a valid snapshot may hold. docs/limits.md states the same figures.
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
// With arrays expanded, a type may have this many values, and more for each byte of its record. A
// field counts once more for each `name_bytes_per_value` of its name, which an export repeats.
inline constexpr std::uint64_t max_values_without_bytes = 128;
inline constexpr std::uint64_t max_values_per_byte = 16;
inline constexpr std::size_t name_bytes_per_value = 32;
// Of a block of events or resources that are empty, so that bytes in the file back all rows.
inline constexpr std::uint32_t max_rows_without_bytes = 256;

inline constexpr std::size_t max_types = std::size_t{1} << 16;
// Each of: components, tables, pools, and the fields and enumerators that all types declare.
inline constexpr std::size_t max_list_size = std::size_t{1} << 20;
inline constexpr std::size_t max_table_components = 4096;
inline constexpr std::size_t max_enumerators = 16384;  // of one type
inline constexpr std::size_t max_notes_or_attachments = 65536;
inline constexpr std::size_t max_name_size = 16384;        // of a type or component
inline constexpr std::size_t max_member_name_size = 1024;  // of a field or enumerator
// Of the encoded schema, and of the encoded list of tables and pools.
inline constexpr std::uint64_t max_description_size = std::uint64_t{64} << 20;
inline constexpr std::uint64_t default_max_snapshot_bytes = std::uint64_t{64} << 30;

}  // namespace vitrine::detail
