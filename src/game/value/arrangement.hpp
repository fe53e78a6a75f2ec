// What records cannot say of live values: which objects their shared pointers lead to, and in which
// order their hash tables are walked. A rollback needs that wherever it has no copy to tell it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "game/value/migration.hpp"

namespace vitrine::value {

// It keeps the shared objects alive.
class Arrangement {
 public:
  // With `is_copied`, whether the values have one that a copy of them lacks too.
  [[nodiscard]] static bool matters_to(const TypeInfo& type, bool is_copied);

  Arrangement(const TypeInfo& type, std::span<const void* const> values);

  // Before the values are loaded with `shared`.
  void lend_objects(SharedObjects& shared) const;
  // To the same values, once they are back.
  void order_tables(const TypeInfo& type, std::span<const void* const> values) const;

  [[nodiscard]] std::size_t byte_count() const;

 private:
  struct Table {
    const TypeInfo* type;
    std::size_t buckets;
    std::vector<std::size_t> ranks;  // of its elements by key, in its own order
  };

  std::vector<reflect::ScratchObject> pointers_;
  std::vector<Table> tables_;
};

}  // namespace vitrine::value
