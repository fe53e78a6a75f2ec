#include "game/snapshot/shared_index.hpp"

#include <map>
#include <optional>
#include <utility>

#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/type_extract.hpp"

namespace vitrine::detail {
namespace {

// An object and its first member may have one identity.
using Values = std::map<std::pair<std::uint64_t, TypeIndex>, value::Stored>;

void gather(value::Stored whole, Values& values) {
  if (whole.identity() != 0 && whole.length() != 0)
    values.try_emplace({whole.identity(), whole.type().element}, whole.child(0));
  if (has_elements(whole.kind()) && is_scalar(whole.typed().element()->kind)) return;
  whole.for_each_child([&](value::Stored part) { gather(part, values); });
}

Values gather_all(const Snapshot& snapshot) {
  const Schema& schema = *snapshot.schema;
  const auto is_shared = [](value::StoredType type) { return type->form == Form::shared; };
  std::map<TypeIndex, bool> holds_shared;
  Values values;
  for (const BlockRun& run : block_runs(snapshot)) {
    for (std::size_t at = 0; at < run.components.size(); ++at) {
      const value::StoredType type(schema, schema.components[run.components[at]].type);
      const auto [known, is_new] = holds_shared.try_emplace(type.index());
      if (is_new) known->second = type->size != 0 && value::holds(type, is_shared);
      for (const Block& block : known->second ? run.blocks : std::span<const Block>{}) {
        const Column& column = block.columns[at];
        for (std::size_t offset = 0; offset < column.records.size(); offset += type->size)
          gather({type, &column.records[offset], column.heap}, values);
      }
    }
  }
  return values;
}

class SharedIndex {
 public:
  explicit SharedIndex(const Snapshot& snapshot) : snapshot_(&snapshot) {}

  value::Stored operator()(value::Stored pointer) {
    if (!values_) values_ = gather_all(*snapshot_);
    for (auto at = values_->lower_bound({pointer.identity(), 0});
         at != values_->end() && at->first.first == pointer.identity(); ++at) {
      if (is_same_type(pointer.typed().element(), at->first.second)) return at->second;
    }
    return {};
  }

 private:
  // A loader has a schema of its own.
  bool is_same_type(value::StoredType wanted, TypeIndex stored) {
    const auto [known, is_new] = same_types_.try_emplace({&*wanted, stored});
    if (is_new) {
      known->second =
          extract_type(wanted.schema(), wanted.index()) == extract_type(*snapshot_->schema, stored);
    }
    return known->second;
  }

  const Snapshot* snapshot_;
  std::optional<Values> values_;
  std::map<std::pair<const SchemaType*, TypeIndex>, bool> same_types_;
};

}  // namespace

value::FindShared shared_index(const Snapshot& snapshot) { return SharedIndex(snapshot); }

}  // namespace vitrine::detail
