#include "console/hub/vecs_watches.hpp"

#include <algorithm>
#include <utility>

#include "game/snapshot/block_layout.hpp"

namespace vitrine::hub {

void VecsWatches::set_entities(const std::vector<Entity>& entities) {
  std::map<Entity, Entry> earlier = std::exchange(entries_, {});
  for (const Entity entity : entities) entries_[entity] = std::move(earlier[entity]);
  find_tables(false);
}

void VecsWatches::learn_names(formats::VecsSnapshot snapshot) {
  names_ = std::move(snapshot);
  schema_ = nullptr;
  for (auto& [entity, entry] : entries_) entry.table.reset();
  find_tables(true);
}

void VecsWatches::find_tables(bool of_all) {
  if (entries_.empty()) return;
  const std::vector<Table>& tables = names_.snapshot.tables;
  for (std::size_t table = 0; table < tables.size(); ++table) {
    for (const Block& block : tables[table].blocks) {
      for (const Entity entity : block.entities) {
        const auto found = entries_.find(entity);
        if (found != entries_.end() && (of_all || !found->second.answered))
          found->second.table = table;
      }
    }
  }
}

bool VecsWatches::apply(const formats::VecsMessage& update) {
  // With as many entities and components as before in other bytes, one component has taken the
  // place of another, and a list of the old shape proves nothing.
  const bool components_swapped = update.bytes && !update.entities && !update.mean_components;
  bool changed = false;
  for (const formats::VecsWatched& watched : update.watched) {
    const auto found = std::ranges::find_if(
        entries_, [&](const auto& entry) { return entry.first.index() == watched.index; });
    if (found == entries_.end()) continue;
    Entry& entry = found->second;
    if (components_swapped && entry.answered) entry.table.reset();
    entry.answered = true;
    entry.values = watched.values;
    changed = true;
  }
  return changed;
}

std::optional<Table> VecsWatches::named_row(Entity entity, const Entry& entry) {
  if (!entry.table) return std::nullopt;
  formats::VecsTableBuilder builder(*schema_, names_.layouts[*entry.table], arena_,
                                    formats::VecsTableBuilder::Numbers::as_the_game_writes);
  formats::VecsScanner in(*entry.values);
  builder.read_values(in);
  if (!in.ok()) return std::nullopt;
  builder.add_row(entity);
  return builder.finish();
}

Table VecsWatches::unnamed_row(Entity entity, const Entry& entry) {
  const HeapRange text{0, static_cast<std::uint32_t>(entry.values->size())};
  const Block row{
      .rows = 1,
      .entities = {&entity, 1},
      .columns = {{std::as_bytes(std::span(&text, 1)), detail::text_bytes(*entry.values)}}};
  return {
      {static_cast<ComponentIndex>(schema_->components.size() - 1)},
      {detail::pack_block(row, detail::require_memory(arena_.allocate(detail::packed_size(row))))}};
}

VecsWatches::Report VecsWatches::report() {
  if (!schema_) {
    Schema schema = *names_.snapshot.schema;
    schema.components.push_back({"unnamed values", static_cast<TypeIndex>(schema.types.size())});
    schema.types.push_back(formats::vecs_stored_type("unnamed values"));
    schema_ = std::make_shared<const Schema>(std::move(schema));
  }

  Report report{.rows = {.name = names_.snapshot.name, .schema = schema_}};
  for (auto& [entity, entry] : entries_) {
    if (entry.answered) report.answered.push_back(entity);
    if (!entry.values) continue;
    std::optional<Table> row = named_row(entity, entry);
    if (!row) {
      entry.table.reset();
      report.unnamed.push_back(entity);
    }
    report.rows.tables.push_back(row ? std::move(*row) : unnamed_row(entity, entry));
  }
  arena_.restart();
  return report;
}

}  // namespace vitrine::hub
