#include "console/query/hierarchy.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/text/text.hpp"
#include "console/query/value_text.hpp"

namespace vitrine::analysis {

Hierarchy::Hierarchy(const View& view)
    : view_(&view),
      child_of_(view.find_component("vitrine::ChildOf", Role::relation)),
      name_(view.find_component("vitrine::EntityName")) {
  if (!child_of_) child_of_ = view.find_component("vitrine::ChildOf", Role::group);
}

RowList Hierarchy::roots() const {
  RowMask rows = name_ ? view_->rows_with(*name_) : RowMask(view_->row_count());
  if (!child_of_) return RowList(std::move(rows));
  RowMask children(view_->row_count());
  view_->for_each_pair(*child_of_, [&](Row child, Entity target) {
    if (const std::optional<Row> row = view_->find(target)) {
      children.set(child);
      rows.set(*row);
    }
  });
  rows -= children;
  return RowList(std::move(rows));
}

RowList Hierarchy::children(Row row) const {
  return child_of_ ? view_->sources_of(view_->entity(row), *child_of_) : RowList();
}

std::vector<std::uint32_t> Hierarchy::child_counts() const {
  std::vector<std::uint32_t> counts;
  if (!child_of_) return counts;
  view_->for_each_pair(*child_of_, [&](Row, Entity target) {
    counts.resize(view_->row_count());
    if (const std::optional<Row> row = view_->find(target)) ++counts[*row];
  });
  return counts;
}

std::optional<Row> Hierarchy::parent(Row row) const {
  if (!child_of_) return std::nullopt;
  const std::vector<Link> links = view_->links_from(row, *child_of_);
  return links.empty() ? std::nullopt : view_->find(links[0].target);
}

std::vector<Row> Hierarchy::lineage(Row row) const {
  std::vector<Row> rows;
  std::unordered_set<Row> seen;  // A World refuses cycles, but a file may hold one.
  for (std::optional<Row> next = row; next && seen.insert(*next).second; next = parent(*next)) {
    rows.push_back(*next);
  }
  std::reverse(rows.begin(), rows.end());
  return rows;
}

std::string Hierarchy::name(Row row) const {
  const Value value = name_ ? view_->value(row, *name_) : Value();
  if (!value) return {};
  const std::optional<std::uint32_t> text = find_member(value.type(), "text");
  return value_text(text ? value.child(*text) : value);
}

std::string Hierarchy::title(Row row) const {
  const std::string own = name(row);
  return to_string(view_->entity(row)) + (own.empty() ? "" : " ") + own;
}

std::string Hierarchy::path(Row row) const {
  std::vector<std::string> names;
  for (const Row step : lineage(row)) {
    names.push_back(name(step));
    if (names.back().empty()) names.back() = to_string(view_->entity(step));
  }
  return text::join(names, "/");
}

}  // namespace vitrine::analysis
