// Describes the bytes of a Snapshot, so that a program that lacks the game's types can read them.
//
// A value is stored as a record of SchemaType::size bytes, little-endian. Plain data keeps the
// layout that it has in the game, with padding zeroed. A string, vector, optional or text is a
// HeapRange into its column's heap, where vector and optional elements are again records. Ranges
// do not share bytes. An alternative of a variant has its value in place, and its last byte is 1 if
// it has one. Nothing within a record or a heap is sure to be aligned: read with memcpy.
#pragma once

#include <vitrine/entity.hpp>
#include <vitrine/type_info.hpp>

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace vitrine {

using TypeIndex = std::uint32_t;       // into Schema::types
using ComponentIndex = std::uint32_t;  // into Schema::components

struct HeapRange {
  std::uint32_t offset = 0;  // bytes from the start of the heap
  std::uint32_t count = 0;   // bytes of a string, or elements
};

// The record of a Form::shared. All holders of one object have the same identity, and null has 0.
// The value of a large object is stored only with its first holder, and never within itself.
struct SharedRecord {
  HeapRange value;
  std::uint64_t identity = 0;
};

struct SchemaField {
  std::string name;
  std::uint32_t offset = 0;  // within the stored record
  TypeIndex type = 0;
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  std::string unit;
  std::string tooltip;
  bool color = false;
  bool hidden = false;
  bool read_only = false;

  bool operator==(const SchemaField&) const = default;
};

struct SchemaEnumerator {
  std::string name;
  std::int64_t value = 0;

  bool operator==(const SchemaEnumerator&) const = default;
};

struct SchemaType {
  std::string name;
  Kind kind = Kind::opaque;
  std::uint32_t size = 0;         // of the stored record; 0 for a tag, or if nothing is stored
  std::uint32_t memory_size = 0;  // sizeof in the game
  std::vector<SchemaField> fields;
  std::vector<SchemaEnumerator> enumerators;
  TypeIndex element = 0;  // of an enumeration, array, vector or optional
  // The length of an array. Of a structure, the least number of the object's bytes that it lacks.
  std::uint32_t count = 0;
  // Where the record holds the HeapRange of the type's own to_string or operator<<.
  std::optional<std::uint32_t> text_offset;
  // The record starts with the object's own `memory_size` bytes: an opaque type, or a structure
  // with members that are not among its fields.
  bool raw = false;
  Form form = Form::plain;

  bool operator==(const SchemaType&) const = default;
};

// The numbers of both enums are stored in files.
enum class Role : std::uint8_t {
  component = 0,
  tag = 1,       // made at run time, from `tag_number` or else from a name
  relation = 2,  // its pairs are in a Pool
  group = 3,     // marks the table of the entities related to `target` by the relation `name`
  resource = 4,
  event = 5,
};

enum class Storage : std::uint8_t {
  table = 0,   // in the archetype's columns: the fastest to iterate
  sparse = 1,  // beside the archetype: the fastest to add and remove
  stable = 2,  // like sparse, and the address never changes
};

struct SchemaComponent {
  std::string name;  // Unique among components of one role; a second "Item" is "Item (2)".
  TypeIndex type = 0;
  Role role = Role::component;
  Storage storage = Storage::table;
  std::optional<std::uint64_t> tag_number;
  Entity target;
  // Which of the program's types of one name this is. Empty for a name that only one type has.
  std::string origin{};
  // Why a save would refuse it, and what to write. Empty if nothing is wrong, or nothing is known.
  std::string why_not_saved{};

  bool operator==(const SchemaComponent&) const = default;
};

struct Schema {
  std::vector<SchemaType> types;
  std::vector<SchemaComponent> components;  // All that the game knows, used or not.

  bool operator==(const Schema&) const = default;
};

}  // namespace vitrine
