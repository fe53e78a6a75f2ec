#include "console/history/system_filter.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "console/query/marks.hpp"

namespace vitrine::diagnosis {
namespace {

Parts parts_named(const std::vector<std::string>& names, Kinds& kinds) {
  Parts parts;
  for (const std::string& name : names) parts.push_back(kinds.part_named(name));
  return in_order(std::move(parts));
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
  const auto in_kind = [&](PartId part) {
    return std::binary_search(kind.begin(), kind.end(), part);
  };
  return std::all_of(required.begin(), required.end(), in_kind) &&
         std::none_of(excluded.begin(), excluded.end(), in_kind) &&
         std::none_of(dormant.begin(), dormant.end(), in_kind);
}

std::string SystemFilter::query(const Kinds& kinds) const {
  std::vector<std::string> terms = kinds.labels(required);
  for (const std::string& label : kinds.labels(excluded)) terms.push_back('!' + label);
  return text::join(terms, ", ");
}

bool is_matched(const recording::SystemMatches& matches, const analysis::View& view,
                analysis::Row row) {
  return std::binary_search(matches.tables.begin(), matches.tables.end(),
                            view.segment_of(row).table);
}

}  // namespace vitrine::diagnosis
