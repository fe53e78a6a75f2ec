#include "game/match/row_index.hpp"

#include <algorithm>
#include <map>
#include <string_view>

#include "game/match/entity_index.hpp"
#include "game/match/lazy.hpp"
#include "game/match/pool_index.hpp"
#include "game/match/shared_values.hpp"

namespace vitrine::analysis {

namespace {

constexpr std::size_t rows_per_page = 1024;

}  // namespace

struct RowIndex::Indices {
  struct Component {
    std::size_t count = 0;
    ComponentIndex relation = 0;
    std::vector<ComponentIndex> parts;
    const Pool* pool = nullptr;  // only of a role that has entities
    Lazy<PoolIndex> pool_index;
    Lazy<std::vector<Run>> runs;
  };

  explicit Indices(const Snapshot& stored)
      : filled(with_shared_values(stored)),
        shown(filled ? *filled : stored),
        components(stored.schema->components.size()) {}

  std::optional<Snapshot> filled;
  const Snapshot& shown;  // What values are read from.
  std::vector<Component> components;
  Lazy<EntityIndex> entities;
};

const Snapshot& RowIndex::linked() const { return indices_->shown; }

RowIndex::RowIndex(const Snapshot& snapshot)
    : snapshot_(snapshot), indices_(std::make_unique<Indices>(snapshot)) {
  for (std::uint32_t table = 0; table < indices_->shown.tables.size(); ++table) {
    const std::size_t first = row_count_;
    for (const Block& block : indices_->shown.tables[table].blocks) {
      segments_.push_back({static_cast<Row>(row_count_), table, &block});
      row_count_ += block.rows;
    }
    for (const ComponentIndex component : indices_->shown.tables[table].components) {
      indices_->components[component].count += row_count_ - first;
    }
  }
  for (std::uint32_t i = 0; i < segments_.size(); ++i) {
    const std::size_t end = std::size_t{segments_[i].first_row} + segments_[i].block->rows;
    page_segments_.resize((end + rows_per_page - 1) / rows_per_page, i);
  }
  page_segments_.push_back(static_cast<std::uint32_t>(segments_.size() - 1));
  for (const Pool& pool : indices_->shown.pools) {
    Indices::Component& component = indices_->components[pool.component];
    for (const Block& block : pool.blocks) component.count += block.rows;
    if (!pool.blocks.empty() && !is_global(schema().components[pool.component].role)) {
      component.pool = &pool;
    }
  }
  gather_relations();
}

RowIndex::~RowIndex() = default;

// A relation that the schema knows only by its groups is represented by the first of them.
void RowIndex::gather_relations() {
  std::vector<Indices::Component>& entries = indices_->components;
  for (ComponentIndex i = 0; i < entries.size(); ++i) entries[i].relation = i;
  std::map<std::string_view, ComponentIndex> by_name;
  for (const Role role : {Role::relation, Role::group}) {
    for (ComponentIndex i = 0; i < entries.size(); ++i) {
      if (schema().components[i].role != role) continue;
      const auto [found, added] = by_name.emplace(schema().components[i].name, i);
      if (added) relations_.push_back(i);
      entries[i].relation = found->second;
      entries[found->second].parts.push_back(i);
    }
  }
}

void RowIndex::build_indices() const {
  (void)find(Entity{});
  for (const Pool& pool : indices_->shown.pools) {
    if (const PoolIndex* index = pool_index(pool.component)) {
      (void)index->contains(0);
      (void)index->entries_aimed_at(Entity{});
    }
  }
}

const Segment& RowIndex::segment_of(Row row) const {
  const auto starts_after = [](Row wanted, const Segment& next) { return wanted < next.first_row; };
  const auto first = segments_.begin() + page_segments_[row / rows_per_page];
  const auto last = segments_.begin() + page_segments_[row / rows_per_page + 1];
  return *(std::upper_bound(first + 1, last + 1, row, starts_after) - 1);
}

Entity RowIndex::entity(Row row) const {
  const Segment& segment = segment_of(row);
  return segment.block->entities[row - segment.first_row];
}

std::vector<Entity> RowIndex::entities(const RowList& rows) const {
  std::vector<Entity> list;
  list.reserve(rows.size());
  Segment segment;
  rows.for_each([&](Row row) {
    if (segment.block == nullptr || row - segment.first_row >= segment.block->rows)
      segment = segment_of(row);
    list.push_back(segment.block->entities[row - segment.first_row]);
  });
  return list;
}

std::optional<Row> RowIndex::find(Entity entity) const {
  const Row row = indices_->entities.get(*this).find(entity);
  return row == no_row ? std::nullopt : std::optional(row);
}

void RowIndex::find_all(std::span<const Entity> entities, Row* rows) const {
  indices_->entities.get(*this).find_all(entities, rows);
}

std::size_t RowIndex::count(ComponentIndex component) const {
  return indices_->components[component].count;
}

std::size_t RowIndex::count(ComponentIndex component, const RowMask& among) const {
  const auto is_among = [&](Row row) { return row != no_row && among.test(row); };
  std::size_t count = 0;
  for (const Run& run : runs(component)) {
    count +=
        run.rows == nullptr
            ? among.count_in(run.first_row, run.size())
            : static_cast<std::size_t>(std::count_if(run.rows, run.rows + run.size(), is_among));
  }
  return count;
}

bool RowIndex::is_pooled(ComponentIndex component) const {
  return indices_->components[component].pool != nullptr;
}

const PoolIndex* RowIndex::pool_index(ComponentIndex component) const {
  Indices::Component& entry = indices_->components[component];
  return entry.pool == nullptr ? nullptr : &entry.pool_index.get(*this, *entry.pool);
}

Run RowIndex::table_run(const Segment& segment, ComponentIndex component) const {
  const std::vector<ComponentIndex>& components = indices_->shown.tables[segment.table].components;
  const auto found = std::find(components.begin(), components.end(), component);
  const Column* column = found == components.end()
                             ? nullptr
                             : segment.block->columns.data() + (found - components.begin());
  return {segment.block, column, segment.first_row};
}

std::span<const Run> RowIndex::runs(ComponentIndex component) const {
  return indices_->components[component].runs.filled_by([&] {
    std::vector<Run> list;
    for (const Segment& segment : segments_) {
      const Run run = table_run(segment, component);
      if (run.column != nullptr) list.push_back(run);
    }
    if (const PoolIndex* pool = pool_index(component)) {
      list.insert(list.end(), pool->runs().begin(), pool->runs().end());
    }
    return list;
  });
}

RowMask RowIndex::rows_with(ComponentIndex component) const {
  RowMask mask(row_count_);
  for (const Run& run : runs(component)) {
    if (run.rows == nullptr) {
      mask.set_range(run.first_row, run.size());
      continue;
    }
    for (const Row row : std::span(run.rows, run.size())) {
      if (row != no_row) mask.set(row);
    }
  }
  return mask;
}

std::vector<ComponentIndex> RowIndex::components_of(Row row) const {
  std::vector<ComponentIndex> list = indices_->shown.tables[segment_of(row).table].components;
  for (const Pool& pool : indices_->shown.pools) {
    const PoolIndex* index = pool_index(pool.component);
    if (index != nullptr && index->contains(row)) list.push_back(pool.component);
  }
  return list;
}

RowMask RowIndex::rows_having(ComponentIndex component) const {
  RowMask rows = rows_with(component);
  if (relation_of(component) != component) return rows;
  for (const ComponentIndex part : parts_of(component)) {
    if (part == component) continue;
    for (const Run& run : runs(part)) {
      if (run.rows == nullptr) rows.set_range(run.first_row, run.size());
    }
  }
  return rows;
}

Value RowIndex::value(const Run& run, std::uint32_t index, ComponentIndex component) const {
  const TypeIndex type = schema().components[component].type;
  const std::size_t offset = std::size_t{index} * schema().types[type].size;
  return {schema(), type, run.column->records.data() + offset, run.column->heap};
}

Value RowIndex::value(Row row, ComponentIndex component) const {
  if (is_relation(schema().components[component].role) && relation_of(component) == component) {
    const std::vector<Link> links = links_from(row, component);
    // A group need not have its relation's type.
    const bool fits =
        !links.empty() && links[0].data.type_index() == schema().components[component].type;
    return fits ? links[0].data : Value();
  }
  return ComponentReader(*this, component)(row);
}

Value RowIndex::pool_value(ComponentIndex component, std::size_t index) const {
  for (const Pool& pool : indices_->shown.pools) {
    if (pool.component != component) continue;
    for (const Block& block : pool.blocks) {
      if (index < block.rows) {
        return value({&block, block.columns.data()}, static_cast<std::uint32_t>(index), component);
      }
      index -= block.rows;
    }
  }
  return {};
}

ComponentIndex RowIndex::relation_of(ComponentIndex component) const {
  return indices_->components[component].relation;
}

std::span<const ComponentIndex> RowIndex::parts_of(ComponentIndex relation) const {
  return indices_->components[relation_of(relation)].parts;
}

std::vector<Link> RowIndex::links_from(Row source, ComponentIndex relation) const {
  relation = relation_of(relation);
  const Segment& segment = segment_of(source);
  const std::uint32_t index = source - segment.first_row;
  const Entity from = segment.block->entities[index];
  std::vector<Link> links;
  if (const PoolIndex* pool = pool_index(relation)) {
    for (const Keyed<Row>& entry : pool->entries_of(source)) {
      const auto [run, place] = pool->locate(entry.index);
      if (run.block->targets.empty()) continue;
      links.push_back({relation, from, run.block->targets[place], value(run, place, relation)});
    }
  }
  for (const ComponentIndex part : indices_->shown.tables[segment.table].components) {
    const SchemaComponent& group = schema().components[part];
    if (group.role != Role::group || relation_of(part) != relation) continue;
    const auto same_target = [&](const Link& link) { return link.target == group.target; };
    if (std::any_of(links.begin(), links.end(), same_target)) continue;
    links.push_back({relation, from, group.target, value(table_run(segment, part), index, part)});
  }
  return links;
}

RowList RowIndex::sources_of(Entity target, ComponentIndex relation) const {
  relation = relation_of(relation);
  if (const PoolIndex* pool = pool_index(relation)) {
    std::vector<Row> rows;
    for (const auto& entry : pool->entries_aimed_at(target)) rows.push_back(pool->row(entry.index));
    if (!rows.empty()) return RowList(std::move(rows));
  }
  for (const ComponentIndex part : parts_of(relation)) {
    const SchemaComponent& group = schema().components[part];
    if (group.role == Role::group && group.target == target) return RowList(rows_with(part));
  }
  return {};
}

ComponentReader::ComponentReader(const RowIndex& index, ComponentIndex component)
    : index_(&index), component_(component), pool_(index.pool_index(component)) {}

inline Stored ComponentReader::locate(Row row) {
  if (pool_ != nullptr) {
    if (const std::optional<std::uint32_t> entry = pool_->first_entry_of(row, pool_hint_)) {
      const auto [run, index] = pool_->locate(*entry);
      return {run.column, index};
    }
  }
  if (row - run_.first_row >= run_size_) {
    run_ = index_->table_run(index_->segment_of(row), component_);
    run_size_ = run_.size();
  }
  return {run_.column, row - run_.first_row};
}

void ComponentReader::locate(std::span<const Row> rows, Stored* out) {
  for (const Row row : rows) *out++ = row == no_row ? Stored{} : locate(row);
}

Value ComponentReader::operator()(Row row) {
  const Stored stored = locate(row);
  if (stored.column == nullptr) return {};
  return index_->value({.column = stored.column}, stored.index, component_);
}

}  // namespace vitrine::analysis
