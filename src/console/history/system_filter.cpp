#include "console/history/system_filter.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "console/query/marks.hpp"

namespace vitrine::diagnosis {
namespace {

Parts parts_named(const std::vector<std::string>& names, Kinds& kinds) {
  return in_order(mapped(names, [&](const std::string& name) { return kinds.part_named(name); }));
}

}  // namespace

SystemFilter::SystemFilter(const recording::SystemDescription& system, Kinds& kinds)
    : required(parts_named(system.required, kinds)),
      dormant(parts_not_in(
          parts_named({std::string(analysis::disabled_name), std::string(analysis::prefab_name)},
                      kinds),
          required)) {
  excluded = parts_not_in(parts_named(system.excluded, kinds), dormant);
}

bool SystemFilter::takes(const Parts& kind) const {
  const auto in_kind = [&](PartId part) { return std::ranges::binary_search(kind, part); };
  return std::ranges::all_of(required, in_kind) && std::ranges::none_of(excluded, in_kind) &&
         std::ranges::none_of(dormant, in_kind);
}

std::string SystemFilter::query(const Kinds& kinds) const {
  std::vector<std::string> terms = kinds.labels(required);
  for (const std::string& label : kinds.labels(excluded)) terms.push_back('!' + label);
  return text::join(terms, ", ");
}

bool is_matched(const recording::SystemMatches& matches, const analysis::View& view,
                analysis::Row row) {
  return std::ranges::binary_search(matches.tables, view.segment_of(row).table);
}

}  // namespace vitrine::diagnosis
