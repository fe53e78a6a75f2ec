#include "console/query/overview.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "console/query/debug_fields.hpp"
#include "console/query/unrecorded.hpp"

namespace vitrine::analysis {
namespace {

void add_to(Footprint& sum, const Footprint& part) {
  sum.bytes += part.bytes;
  sum.heap += part.heap;
  sum.padding += part.padding;
}

// It measures what the game stored, and not what was widened to show more fields.
class FootprintMeter {
 public:
  explicit FootprintMeter(const View& view)
      : segments_(view.segments()), stored_(as_stored(view.snapshot())), schema_(*stored_.schema) {
    for (const SchemaComponent& component : schema_.components) {
      padding_.push_back(padding_of(schema_, component.type));
    }
  }

  [[nodiscard]] const std::vector<Pool>& pools() const { return stored_.pools; }

  [[nodiscard]] Footprint of(const Segment& segment, std::size_t column) const {
    const Table& table = stored_.tables[segment.table];
    const auto block =
        std::ranges::lower_bound(segments_, segment.first_row, {}, &Segment::first_row) -
        std::ranges::lower_bound(segments_, segment.table, {}, &Segment::table);
    return of(table.components[column], table.blocks[static_cast<std::size_t>(block)], column);
  }

  [[nodiscard]] Footprint of(ComponentIndex component, const Block& block,
                             std::size_t column) const {
    const SchemaType& type = schema_.types[schema_.components[component].type];
    if (is_marker(type)) return {};
    // An opaque value's heap holds only its text, which the game does not keep.
    const std::size_t heap = type.kind == Kind::opaque ? 0 : block.columns[column].heap.size();
    return {std::size_t{block.rows} * type.memory_size + heap, heap,
            block.rows * padding_[component]};
  }

 private:
  std::span<const Segment> segments_;
  const Snapshot stored_;
  const Schema& schema_;
  std::vector<std::size_t> padding_;
};

}  // namespace

std::string archetype_name(const View& view, std::uint32_t table) {
  std::vector<std::pair<std::string, std::string>> labels;
  for (const ComponentIndex component : view.snapshot().tables[table].components) {
    labels.emplace_back(text::lower_case(view.label(component)), view.label(component));
  }
  std::sort(labels.begin(), labels.end());
  std::string name;
  for (const auto& label : labels) name += (name.empty() ? "" : ", ") + label.second;
  return name.empty() ? "(no components)" : name;
}

std::size_t padding_of(const Schema& schema, TypeIndex index) {
  const SchemaType& type = schema.types[index];
  if (type.kind == Kind::array) return type.count * padding_of(schema, type.element);
  if (type.kind != Kind::structure || type.fields.empty() || has_unlisted_members(type)) return 0;
  std::size_t used = 0;
  for (const SchemaField& field : type.fields) {
    used += schema.types[field.type].memory_size - padding_of(schema, field.type);
  }
  return type.memory_size - std::min<std::size_t>(used, type.memory_size);
}

std::vector<ArchetypeSummary> summarize_archetypes(const View& view) {
  const FootprintMeter meter(view);
  std::vector<ArchetypeSummary> summaries;
  for (const Segment& segment : view.segments()) {
    if (summaries.empty() || summaries.back().table != segment.table) {
      summaries.push_back({segment.table, archetype_name(view, segment.table)});
    }
    summaries.back().entities += segment.block->rows;
    const std::vector<ComponentIndex>& components =
        view.snapshot().tables[segment.table].components;
    for (std::size_t i = 0; i < components.size(); ++i) {
      add_to(summaries.back().footprint, meter.of(segment, i));
    }
  }
  std::sort(summaries.begin(), summaries.end(), [](const auto& a, const auto& b) {
    return a.entities != b.entities ? a.entities > b.entities : a.table < b.table;
  });
  return summaries;
}

std::vector<ComponentSummary> summarize_components(const View& view) {
  const FootprintMeter meter(view);
  std::vector<ComponentSummary> summaries;
  for (ComponentIndex i = 0; i < view.schema().components.size(); ++i) {
    summaries.push_back({i, view.count(i)});
  }
  for (const Segment& segment : view.segments()) {
    const std::vector<ComponentIndex>& components =
        view.snapshot().tables[segment.table].components;
    for (std::size_t i = 0; i < components.size(); ++i) {
      add_to(summaries[components[i]].footprint, meter.of(segment, i));
    }
  }
  for (const Pool& pool : meter.pools()) {
    for (const Block& block : pool.blocks) {
      add_to(summaries[pool.component].footprint, meter.of(pool.component, block, 0));
    }
  }
  return summaries;
}

Totals totals(const View& view) {
  Totals sum{.entities = view.row_count(), .components = view.snapshot().component_count()};
  for (const Table& table : view.snapshot().tables) sum.archetypes += table.blocks.empty() ? 0 : 1;
  for (const ComponentSummary& summary : summarize_components(view)) {
    add_to(sum.footprint, summary.footprint);
  }
  return sum;
}

}  // namespace vitrine::analysis
