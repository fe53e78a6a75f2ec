// How the objects of one type become records, worked out once so that copying asks no questions.
// struct {int hp; float speed; std::string name;} is "copy 8 bytes" and "string at 8 goes to 8".
#pragma once

#include <vitrine/type_info.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "game/snapshot/heap_builder.hpp"

namespace vitrine::detail {

struct CopyPlan;

struct FixedCopy {
  std::size_t from = 0;  // within the object
  std::size_t to = 0;    // within the record
  std::size_t size = 0;
  const std::byte* mask = nullptr;  // null if every bit is kept
};

struct HeapCopy {
  enum class Source : std::uint8_t { string, sequence, text };

  Source source = Source::string;
  std::size_t from = 0;
  std::size_t to = 0;
  const TypeInfo* type = nullptr;
  const CopyPlan* element = nullptr;  // of a sequence
};

struct CopyPlan {
  std::size_t object_size = 0;
  std::size_t record_size = 0;
  std::size_t record_alignment = 1;

  // A plain record has the object's layout. `mask` has the bits to keep, repeated over some whole
  // records; it is empty if that is all of them.
  bool plain = false;
  std::vector<std::byte> mask;

  std::vector<FixedCopy> fixed;
  std::vector<HeapCopy> heap;  // in the order of the fields
};

// Writes `count` records, and appends to `heap` row by row. False if a value was too large or too
// deeply nested, and was stored empty.
bool copy_records(const CopyPlan& plan, const std::byte* objects, std::size_t count,
                  std::byte* records, HeapBuilder& heap);

}  // namespace vitrine::detail
