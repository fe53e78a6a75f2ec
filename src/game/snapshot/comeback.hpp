// Decides how the values of a type come back in a rollback, which never leaves the process. A
// record is enough for `struct { int hp; }`. `struct { Mesh* mesh; }` also takes the address that a
// load would clear, a std::function needs a live copy, and a std::mutex cannot come back at all.
#pragma once

#include <vitrine/type_info.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace vitrine::detail {

enum class Comeback : std::uint8_t {
  record,  // whole, as from a file
  bytes,   // whole, from the record and the addresses in it
  copy,    // whole, from a copy that was made with the record
  part,    // only the fields that a record holds whole
};

[[nodiscard]] Comeback comeback_of(const TypeInfo& type);

// Whether a record says all there is to say about an object that exists already.
[[nodiscard]] bool is_whole_in_record(const TypeInfo& type);

// For a type that comes back in part: the field that is to blame, as the end of "because ...".
[[nodiscard]] std::string why_only_in_part(const TypeInfo& type);

// For a type with no copy, the end of "because its ...": the part to blame, and any remedy.
[[nodiscard]] std::string why_not_copyable(const TypeInfo& type, const std::string& name);

// Why copies of a type would do harm; or nothing. Those of `struct { GLuint id; ~Texture();
// }` would each free the one id.
[[nodiscard]] std::string_view why_copies_go_stale(const TypeInfo& type);

}  // namespace vitrine::detail
