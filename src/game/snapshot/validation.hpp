// The checks that make a snapshot safe to read without further checks, in the steps in which a
// decoder can make them.
#pragma once

#include <vitrine/snapshot.hpp>
#include <vitrine/status.hpp>

#include <span>

#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/schema_check.hpp"

namespace vitrine::detail {

// A valid Schema, and what check_schema() found out about it.
struct CheckedSchema {
  const Schema& schema;
  std::span<const TypeTraits> traits;
};

// Which components the tables and pools have.
Status check_outline(const Snapshot& snapshot);
// The sizes and values of a block of `run`, whose outline is valid.
Status check_block(CheckedSchema types, const BlockRun& run, const Block& block);
// The size, bools and heap ranges of a column. The message does not name the component.
Status check_column(CheckedSchema types, TypeIndex type, const Column& column, std::size_t rows);
// That no entity is in the tables twice.
Status check_entities(const Snapshot& snapshot);

}  // namespace vitrine::detail
