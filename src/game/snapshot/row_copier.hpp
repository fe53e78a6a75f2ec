#pragma once

#include <vitrine/snapshot.hpp>

#include <cstddef>

#include "game/snapshot/heap_builder.hpp"
#include "game/snapshot/validation.hpp"

namespace vitrine::detail {

// Copies rows of valid columns, with all that they keep in the heap, laid out as SnapshotWriter
// lays them out.
class RowCopier {
 public:
  RowCopier(CheckedSchema types, TypeIndex type) : types_(types), type_(type) {}

  [[nodiscard]] std::size_t record_size() const { return types_.schema.types[type_].size; }
  // Fills `record`, and appends to `heap`. False if the heap would pass its limit.
  bool copy(const Column& column, std::size_t row, std::byte* record, HeapBuilder& heap) const;

 private:
  CheckedSchema types_;
  TypeIndex type_;
};

}  // namespace vitrine::detail
