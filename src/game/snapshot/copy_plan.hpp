// How the objects of one type become records, worked out once so that copying asks no questions.
// struct {int hp; float speed; std::string name;} is "copy 8 bytes" and "string at 8 goes to 8".
#pragma once

#include <vitrine/type_info.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "game/reflect/scratch_object.hpp"
#include "game/snapshot/heap_builder.hpp"
#include "game/snapshot/losses.hpp"

namespace vitrine::detail {

struct CopyPlan;
class PlainAlternatives;

struct FixedCopy {
  std::size_t from = 0;  // within the object
  std::size_t to = 0;    // within the record
  std::size_t size = 0;
  const std::byte* mask = nullptr;  // null if every bit is kept
};

// The objects behind shared pointers that one snapshot has met.
class SharedValues {
 public:
  struct Object {
    std::uint64_t identity = 0;
    bool is_left_out = false;  // It is being stored now, or was too large to repeat.
    bool is_aliased = false;   // It overlaps another, and a load would part the two.
  };

  // A pointer whose object lay too deep to be stored where it was met.
  struct Postponed {
    reflect::ScratchObject pointer;
    Object* object;
  };

  // A save counts them instead of noting their addresses, so that equal Worlds give equal files.
  explicit SharedValues(bool counts) : counts_(counts) {}

  Object& at(const void* address, const TypeInfo& type);
  void clear();

  // Only for a writer that stores them afterwards.
  bool postpones = false;
  std::deque<Postponed> postponed;

 private:
  bool counts_;
  std::map<std::pair<const void*, const TypeInfo*>, Object> objects_;
};

// A part of a record that needs the heap, or a call, to be written.
struct HeapCopy {
  enum class Source : std::uint8_t { string, sequence, text, shared, variant, proxy };

  Source source = Source::string;
  std::size_t from = 0;
  std::size_t to = 0;
  std::size_t size = sizeof(HeapRange);  // within the record
  const TypeInfo* type = nullptr;
  // Of an element or a proxy. For a variant, its `heap` has a step for each alternative, whose `to`
  // is that of its flag.
  const CopyPlan* element = nullptr;
  SharedValues* shared = nullptr;
  const PlainAlternatives* plain = nullptr;  // of a variant, if it has that quicker way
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

// The step of the alternative that has the value, or null if none has.
[[nodiscard]] const HeapCopy* held_alternative(const HeapCopy& step, const std::byte* variant);

// Writes `count` records, and appends to `heap` row by row.
Losses copy_records(const CopyPlan& plan, const std::byte* objects, std::size_t count,
                    std::byte* records, HeapBuilder& heap);
// The same, but what the plan's `heap` steps would write is left zero.
void copy_fixed_parts(const CopyPlan& plan, const std::byte* objects, std::size_t count,
                      std::byte* records);

}  // namespace vitrine::detail
