#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "base/text/text.hpp"
#include "console/query/cells.hpp"
#include "console/query/filter.hpp"
#include "support/sample_snapshots.hpp"
#include "support/snapshot_builder.hpp"

namespace vitrine::analysis {

using test::entity_range;
using test::snapshot_of;
using test::SnapshotBuilder;
using testing::ElementsAre;
using testing::HasSubstr;

inline const View& village() {
  static const View view(test::village_snapshot());
  return view;
}

inline const View& oddities() {
  static const View view(test::odd_snapshot());
  return view;
}

// "#0 #3v2"
inline std::string listed(const View& view, const RowList& rows) {
  std::vector<std::string> names;
  for (const Entity entity : view.entities(rows)) names.push_back(to_string(entity));
  return text::join(names, " ");
}

// The matching entities, or the error.
inline std::string matches(const View& view, std::string_view query) {
  const Result<RowList> rows = filter_rows(view, query);
  return rows ? listed(view, *rows) : rows.error().message;
}

inline Row row_of(const View& view, std::string_view entity) {
  return view.find(text::parse_entity(entity).value()).value();
}

inline std::string cell(const View& view, std::string_view entity, std::string_view field) {
  return cell_text(view, row_of(view, entity), *view.find_field(field));
}

inline std::stop_token stopped() {
  std::stop_source source;
  source.request_stop();
  return source.get_token();
}

}  // namespace vitrine::analysis
