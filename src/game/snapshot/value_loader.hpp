// Turns stored records back into live objects, whose type may have changed since they were stored.
#pragma once

#include <vitrine/snapshot.hpp>
#include <vitrine/status.hpp>
#include <vitrine/type_info.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "game/value/migration.hpp"

namespace vitrine::detail {

struct LoadPlan;

// A value::Migration for whole columns. Cheap to copy; it keeps no reference to the schema.
class ValueLoader {
 public:
  // Fails, naming the field, where the two types cannot be matched. The schema must be valid.
  static Result<ValueLoader> make(const Schema& schema, TypeIndex stored, const TypeInfo& live);

  // Whether the records are the objects, byte for byte.
  [[nodiscard]] bool is_memcpy() const;
  // Refuses a column with a value that does not fit its live type, or that lies outside the column.
  Status check(const Column& column, std::size_t rows, value::SharedObjects& shared) const;
  // Constructs `count` contiguous objects from a column that passed check(). All columns of one
  // snapshot use the same `shared`.
  void construct(const Column& column, std::size_t first_row, std::size_t count, void* raw_memory,
                 value::SharedObjects& shared) const;

 private:
  explicit ValueLoader(std::shared_ptr<const LoadPlan> plan) : plan_(std::move(plan)) {}

  std::shared_ptr<const LoadPlan> plan_;
};

// Why objects of this type would not come back from a snapshot as they were, naming the field.
[[nodiscard]] std::optional<std::string> why_not_saveable(const TypeInfo& type);
// The same, but for bytes whose members cannot be seen. A rollback and older saves have those.
[[nodiscard]] std::optional<std::string> why_not_loadable(const TypeInfo& type);

}  // namespace vitrine::detail
