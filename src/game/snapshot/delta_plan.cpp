#include "game/snapshot/delta_plan.hpp"

#include <algorithm>
#include <map>

#include "base/checksum.hpp"
#include "game/snapshot/type_extract.hpp"

namespace vitrine::detail {
namespace {

// Names identify a table even where the two schemas number its components differently. A collision
// would only make a poor pair.
std::pair<std::size_t, std::uint64_t> run_key(const Schema& schema, const BlockRun& run) {
  std::uint64_t hash = run.is_pool ? 1 : 0;
  for (const ComponentIndex index : run.components) {
    const SchemaComponent& component = schema.components[index];
    hash = hash_bytes(text_bytes(component.name), hash + component.target.bits() * 8 +
                                                      static_cast<std::uint8_t>(component.role));
  }
  return {run.components.size(), hash};
}

}  // namespace

DeltaPlan::DeltaPlan(const Snapshot& base, const Snapshot& snapshot)
    : base_(base), snapshot_(snapshot), base_blocks_(list_blocks(base)) {
  if (auto traits = check_schema(*base.schema)) {
    base_traits_ = std::move(*traits);
    const std::vector<SchemaType>& before = base.schema->types;
    const std::vector<SchemaType>& after = snapshot.schema->types;
    const auto [a, b] = std::mismatch(before.begin(), before.end(), after.begin(), after.end());
    types_agree_ = a == before.end() || b == after.end();
  }
  pair_blocks();
  pair_attachments();
}

void DeltaPlan::pair_blocks() {
  struct Numbers {
    std::size_t first = 0;
    std::size_t count = 0;
  };
  std::multimap<std::pair<std::size_t, std::uint64_t>, Numbers> unpaired;
  std::size_t first = 0;
  for (const BlockRun& run : block_runs(base_)) {
    unpaired.emplace(run_key(*base_.schema, run), Numbers{first, run.blocks.size()});
    first += run.blocks.size();
  }

  for (const BlockRun& run : block_runs(snapshot_)) {
    const auto key = run_key(*snapshot_.schema, run);
    Numbers partner;
    if (const auto found = unpaired.lower_bound(key);
        found != unpaired.end() && found->first == key) {
      partner = found->second;
      unpaired.erase(found);
    }
    for (std::size_t i = 0; i < run.blocks.size(); ++i) {
      block_partners_.emplace_back();
      if (i < partner.count) block_partners_.back() = partner.first + i;
    }
  }
}

void DeltaPlan::pair_attachments() {
  std::map<std::string_view, std::size_t> unpaired;
  for (std::size_t i = 0; i < base_.attachments.size(); ++i) {
    unpaired.emplace(base_.attachments[i].name, i);
  }
  for (const Attachment& attachment : snapshot_.attachments) {
    attachment_partners_.emplace_back();
    if (const auto found = unpaired.extract(attachment.name)) {
      attachment_partners_.back() = found.mapped();
    }
  }
}

// A component that the game has met since the base may have renumbered the types.
bool DeltaPlan::is_same_type(TypeIndex before, TypeIndex after) const {
  if (types_agree_) return before == after;
  const auto [entry, is_new] = same_types_.try_emplace({before, after});
  if (is_new && !base_traits_.empty())
    entry->second = extract_type(*base_.schema, before) == extract_type(*snapshot_.schema, after);
  return entry->second;
}

void DeltaPlan::write_patch(std::size_t base_number, ListedBlock changed, ByteSink& out) const {
  const ListedBlock base = base_blocks_[base_number];
  std::vector<bool> same_type(base.components.size());
  for (std::size_t i = 0; i < same_type.size(); ++i) {
    same_type[i] = is_same_type(base_.schema->components[base.components[i]].type,
                                snapshot_.schema->components[changed.components[i]].type);
  }
  write_block_patch({*base_.schema, base_traits_}, base, *changed.block, same_type, out);
}

}  // namespace vitrine::detail
