#pragma once

#include <vitrine/snapshot.hpp>

#include <map>
#include <memory>
#include <tuple>

#include "base/buffer_pool.hpp"
#include "console/symbols/derived_schema.hpp"

namespace vitrine::symbols {

// Turns snapshots into those of a derived schema. A column that needs no widening is shared, and so
// is one that the snapshot before had too, as most are from one step of a recording to the next.
class Widener {
 public:
  // `derived` was made from the snapshot's schema. It fails if a column would be over the limits.
  Result<Snapshot> widen(const Snapshot& stored, std::shared_ptr<const DerivedSchema> derived);

 private:
  using ColumnKey = std::tuple<TypeIndex, const void*, std::size_t, const void*, std::size_t>;
  struct WideColumn {
    Column column;
    std::shared_ptr<const void> storage;  // also of the stored column, whose address is the key
  };

  Result<WideColumn> widen_column(TypeIndex type, const Column& column, const Block& block);

  std::shared_ptr<const DerivedSchema> derived_;
  std::map<ColumnKey, WideColumn> last_;
  detail::BufferPool pool_;
};

}  // namespace vitrine::symbols
