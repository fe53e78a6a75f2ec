#include "game/snapshot/shared_index.hpp"

#include <map>
#include <optional>
#include <utility>

#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/type_extract.hpp"
#include "game/value/holders.hpp"

namespace vitrine::detail {
namespace {

template <class Visit>
void visit_shared_within(value::Stored whole, const std::vector<bool>& holds_shared,
                         const Visit& visit) {
  if (whole.identity() != 0) visit(whole);
  if (has_elements(whole.kind()) && !holds_shared[whole.type().element]) return;
  whole.for_each_child([&](value::Stored part) {
    if (holds_shared[part.type_index()] && part.type().size != 0)
      visit_shared_within(part, holds_shared, visit);
  });
}

class SharedIndex {
 public:
  explicit SharedIndex(const Snapshot& snapshot) : snapshot_(&snapshot) {}

  value::Stored operator()(value::Stored pointer) {
    if (!holders_) holders_ = holders_with_values(*snapshot_);
    for (auto at = holders_->lower_bound({pointer.identity(), 0});
         at != holders_->end() && at->first.first == pointer.identity(); ++at) {
      if (is_same_type(pointer.typed().element(), at->first.second)) return at->second.child(0);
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
  std::optional<SharedHolders> holders_;
  std::map<std::pair<const SchemaType*, TypeIndex>, bool> same_types_;
};

}  // namespace

void for_each_shared_pointer(const Snapshot& snapshot,
                             const std::function<void(const Column&, value::Stored)>& visit) {
  const Schema& schema = *snapshot.schema;
  const std::vector<bool> holds_shared = value::holders_of_shared(schema);
  if (holds_shared.empty()) return;
  for (const BlockRun& run : block_runs(snapshot)) {
    for (std::size_t at = 0; at < run.components.size(); ++at) {
      const value::StoredType type(schema, schema.components[run.components[at]].type);
      if (!holds_shared[type.index()] || type->size == 0) continue;
      for (const Block& block : run.blocks) {
        const Column& column = block.columns[at];
        for (std::size_t offset = 0; offset < column.records.size(); offset += type->size) {
          visit_shared_within({type, &column.records[offset], column.heap}, holds_shared,
                              [&](value::Stored pointer) { visit(column, pointer); });
        }
      }
    }
  }
}

SharedHolders holders_with_values(const Snapshot& snapshot) {
  SharedHolders holders;
  for_each_shared_pointer(snapshot, [&](const Column&, value::Stored pointer) {
    if (pointer.length() != 0) holders.try_emplace(shared_key(pointer), pointer);
  });
  return holders;
}

value::FindShared shared_index(const Snapshot& snapshot) { return SharedIndex(snapshot); }

}  // namespace vitrine::detail
