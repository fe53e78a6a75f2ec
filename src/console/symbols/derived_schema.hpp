// Gives raw types the fields that debug information has for them.
//
// A record keeps its stored bytes, and most fields simply point into those. What has no form in a
// schema gets room behind them, where a step puts it. `struct { uint8_t on : 1, layer : 6; }` is
// stored as one byte, and shown as three: that byte, `on` and `layer`.
#pragma once

#include <vitrine/schema.hpp>
#include <vitrine/status.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "console/symbols/symbols.hpp"

namespace vitrine::symbols {

struct WideningStep {
  TypeIndex type = 0;
  std::uint64_t first_bit = 0;  // in the stored record
  std::uint32_t to = 0;
  std::uint32_t bits = 0;  // of a bit-field; else the whole value is widened
  bool is_signed = false;
};

// How a stored value becomes a record of the derived schema.
struct Widening {
  bool needed = false;  // If not, the stored bytes are the record.
  std::uint32_t stored_size = 0;
  std::vector<WideningStep> steps;           // of a structure
  std::optional<std::uint32_t> flag_offset;  // of an optional that is stored as it is in memory
};

struct DerivedSchema {
  std::shared_ptr<const Schema> schema;  // The stored types keep their indices.
  std::vector<Widening> widenings;       // by TypeIndex
};

// Whether it is clear which members of the class the type's own fields, if it has any, stand for.
[[nodiscard]] bool can_add_members(const Schema& stored, TypeIndex type, const Layout& layout);

// Each of `classes` is of a raw type that can_add_members(), and has its size in memory. It fails
// if the result would be over the limits of a schema.
Result<DerivedSchema> derive_schema(const Schema& stored,
                                    const std::map<TypeIndex, SharedLayout>& classes);

// "VITRINE_FIELDS(Ring, items_, next_)" for game::Ring<int>.
[[nodiscard]] std::string fields_line(std::string_view class_name, const Layout* layout);

}  // namespace vitrine::symbols
