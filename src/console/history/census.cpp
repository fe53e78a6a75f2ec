#include "console/history/census.hpp"

#include <algorithm>
#include <iterator>

#include "base/bytes.hpp"
#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "console/query/names.hpp"

namespace vitrine::diagnosis {
namespace {

bool same_entities(const std::vector<Block>& a, const std::vector<Block>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Block& x, const Block& y) {
    return detail::same_bytes(std::as_bytes(x.entities), std::as_bytes(y.entities));
  });
}

bool same_shape(const Snapshot& a, const Snapshot& b) {
  const auto same_table = [](const Table& x, const Table& y) {
    return x.components == y.components && same_entities(x.blocks, y.blocks);
  };
  const auto same_pool = [&](const Pool& x, const Pool& y) {
    return x.component == y.component &&
           (analysis::is_global(a.schema->components[x.component].role) ||
            same_entities(x.blocks, y.blocks));
  };
  return (a.schema == b.schema || a.schema->components == b.schema->components) &&
         std::ranges::equal(a.tables, b.tables, same_table) &&
         std::ranges::equal(a.pools, b.pools, same_pool);
}

}  // namespace

PartId Kinds::part_named(const std::string& name) {
  const auto [found, added] = part_ids_.emplace(name, static_cast<PartId>(parts_.size()));
  if (added) parts_.push_back({analysis::spell_type(name)});
  return found->second;
}

PartId Kinds::part_of(const analysis::View& view, ComponentIndex component) {
  const SchemaComponent& described = view.schema().components[component];
  const std::string label = view.whole(view.relation_of(component)).name;
  const PartId part = part_named(described.role == Role::tag ? label : described.name);
  parts_[part] = {label, analysis::is_marker(view.schema().types[described.type]),
                  !view.is_pooled(component), described.role};
  return part;
}

KindId Kinds::kind_of(Parts parts) {
  const auto [found, added] =
      kind_ids_.emplace(in_order(std::move(parts)), static_cast<KindId>(size()));
  if (added) kinds_.push_back(&found->first);
  return found->second;
}

std::vector<std::string> Kinds::labels(const Parts& parts) const {
  auto names = mapped(parts, [&](PartId part) { return parts_[part].label; });
  std::sort(names.begin(), names.end());
  return names;
}

std::string Kinds::query(KindId kind) const { return text::join(labels(parts(kind)), ", "); }

Parts in_order(Parts parts) {
  sort_unique(parts);
  return parts;
}

Parts common_parts(const Parts& a, const Parts& b) {
  Parts common;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(common));
  return common;
}

Parts parts_not_in(const Parts& parts, const Parts& others) {
  Parts rest;
  std::ranges::set_difference(parts, others, std::back_inserter(rest));
  return rest;
}

void Census::advance(std::shared_ptr<const analysis::View> view, bool follows) {
  arrivals_.clear();
  deaths_.clear();
  reshaped_ = !view_ || !same_shape(view_->snapshot(), view->snapshot());
  if (reshaped_) {
    std::vector<KindId> kinds = classify(*view);
    if (view_) {
      follow(*view, kinds);
    } else {
      for (const KindId kind : kinds) lives_.push_back({kind, frames_});
    }
    if (!follows) {
      arrivals_.clear();
      deaths_.clear();
    }
    now_ = std::move(kinds);
    count();
  }
  view_ = std::move(view);
}

std::vector<KindId> Census::classify(const analysis::View& view) {
  std::vector<std::optional<PartId>> known(view.schema().components.size());
  const auto part_of = [&](ComponentIndex component) {
    if (!known[component]) known[component] = kinds_.part_of(view, component);
    return *known[component];
  };
  std::vector<KindId> kinds;
  kinds.reserve(view.row_count());
  for (const analysis::Segment& segment : view.segments()) {
    Parts parts = mapped(view.snapshot().tables[segment.table].components, part_of);
    kinds.insert(kinds.end(), segment.block->rows, kinds_.kind_of(std::move(parts)));
  }
  for (const Pool& pool : view.snapshot().pools) {
    if (!view.is_pooled(pool.component)) continue;
    std::vector<std::optional<KindId>> with_it(kinds_.size());
    view.rows_with(pool.component).for_each([&](analysis::Row row) {
      std::optional<KindId>& next = with_it[kinds[row]];
      if (!next) {
        Parts parts = kinds_.parts(kinds[row]);
        parts.push_back(part_of(pool.component));
        next = kinds_.kind_of(std::move(parts));
      }
      kinds[row] = *next;
    });
  }
  return kinds;
}

void Census::follow(const analysis::View& view, const std::vector<KindId>& kinds) {
  std::vector<analysis::Row> old_rows(view.row_count());
  for (const analysis::Segment& segment : view.segments()) {
    view_->find_all(segment.block->entities, old_rows.data() + segment.first_row);
  }
  std::vector<Life> lives(kinds.size());
  analysis::RowMask dead(lives_.size(), true);
  analysis::RowMask living(lives_.size());
  for (analysis::Row row = 0; row < old_rows.size(); ++row) {
    const analysis::Row old_row = old_rows[row];
    if (old_row == analysis::no_row) {
      arrivals_.push_back({row, std::nullopt, kinds[row]});
      lives[row] = {kinds[row], frames_};
      continue;
    }
    lives[row] = lives_[old_row];
    living.set(old_row);
    if (now_[old_row] != kinds[row]) arrivals_.push_back({row, now_[old_row], kinds[row]});
  }
  (dead -= living).for_each([&](analysis::Row row) { deaths_.push_back(lives_[row]); });
  lives_ = std::move(lives);
}

void Census::count() {
  by_birth_.assign(kinds_.size(), 0);
  for (const Life& life : lives_) ++by_birth_[life.born_as];
  std::vector<char> seen(kinds_.size());
  for (const KindId kind : now_) seen[kind] = 1;
  present_.clear();
  for (KindId kind = 0; kind < seen.size(); ++kind) {
    if (seen[kind] != 0) present_.push_back(kind);
  }
}

}  // namespace vitrine::diagnosis
