#include "console/query/marks.hpp"

namespace vitrine::analysis {

Marks::Marks(const View& view)
    : view_(&view),
      prefab_(view.find_component(prefab_name)),
      disabled_(view.find_component(disabled_name)) {}

bool Marks::has(Row row, std::optional<ComponentIndex> tag) const {
  return tag && view_->count(*tag) != 0 && view_->value(row, *tag);
}

std::size_t Marks::count_disabled(const RowList& rows) const {
  if (!disabled_ || view_->count(*disabled_) == 0) return 0;
  return view_->count(*disabled_, rows.to_mask(view_->row_count()));
}

std::string Marks::marked(std::string label, Row row) const {
  const bool prefab = is_prefab(row);
  const bool disabled = is_disabled(row);
  if (!prefab && !disabled) return label;
  if (!label.empty()) label += ' ';
  return label + (!prefab ? "(disabled)" : disabled ? "(disabled prefab)" : "(prefab)");
}

std::vector<std::size_t> counts_without_prefabs(const View& view) {
  const std::optional<ComponentIndex> prefab = Marks(view).prefab();
  const bool any = prefab && view.count(*prefab) != 0;
  const RowMask prefabs = any ? view.rows_with(*prefab) : RowMask();
  std::vector<std::size_t> counts(view.schema().components.size());
  for (ComponentIndex i = 0; i < counts.size(); ++i) {
    counts[i] = view.count(i) - (any && i != prefab ? view.count(i, prefabs) : 0);
  }
  return counts;
}

}  // namespace vitrine::analysis
