// What a user types into the console. The first line is a query, and also the name of a field; the
// rest is a new value for the first field that the query names.
#include <cstdint>
#include <string>

#include "console/history/breakpoints.hpp"
#include "console/query/edit.hpp"
#include "console/query/query.hpp"
#include "console/query/query_tokens.hpp"
#include "console/query/sort.hpp"
#include "console/query/statistics.hpp"
#include "fuzz/harness.hpp"
#include "support/sample_snapshots.hpp"

namespace vitrine::analysis {
namespace {

using fuzz::require;

void check_error(const QueryError& error, std::string_view text) {
  require(error.offset <= text.size() && error.length <= text.size() - error.offset,
          "an error marks a part of the query");
  require(error.column >= 1 && error.column <= error.offset + 1,
          "an error's column is in the text");
  require(!error.message.empty() && !error.describe(text).empty(), "an error has a message");
}

void check_breakpoint(const Result<wire::Breakpoint>& breakpoint) {
  require(!breakpoint || wire::validate(*breakpoint), "a game accepts a compiled breakpoint");
}

void check_completions(const View& view, std::string_view text, std::size_t cursor) {
  const Completions found = complete_query(view, text, cursor);
  require(found.offset + found.length <= text.size(), "a completion replaces a part of the query");
}

void use_field(const View& view, const RowList& rows, const Field& field, std::string_view value) {
  for (const Order order : {Order::ascending, Order::descending}) {
    const RowList sorted = sort_rows(view, rows, field, order).value();
    require(sorted.size() == rows.size() &&
                sorted.to_mask(view.row_count()) == rows.to_mask(view.row_count()),
            "a sort keeps its rows");
  }
  const Distribution spread = distribution(view, rows, field).value();
  require(spread.count + spread.missing == rows.size(), "a histogram counts each row once");
  (void)parse_edit(view.schema(), field, value);
}

void try_on(const View& view, std::string_view text, std::string_view value) {
  check_completions(view, text, text.size());
  check_completions(view, text, text.size() / 2);
  if (const Result<Field> field = view.find_field(text)) {
    use_field(view, view.all_rows(), *field, value);
    check_breakpoint(diagnosis::break_on_change(view, text, value, 2));
  }

  const Query query(view, text);
  if (query.error()) return check_error(*query.error(), text);
  require(!find_syntax_error(text), "the check without a snapshot passes a good query");
  for (const std::uint32_t version : {1, 2})
    check_breakpoint(diagnosis::break_on_match(view, text, version));

  const RowMask all(view.row_count(), true);
  const RowMask matching = query.run(all).value();
  if (const Query opposite(view, "!(" + std::string(text) + ")"); !opposite.error()) {
    RowMask rest = all;
    rest -= matching;
    require(opposite.run(all) == rest, "a query and its opposite share out the rows");
  }
  if (query.fields().empty()) return;
  if (const Result<Field> field = view.find_field(query.fields()[0].key)) {
    use_field(view, RowList(matching), *field, value);
  }
}

}  // namespace
}  // namespace vitrine::analysis

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace vitrine::analysis;
  static const View village(vitrine::test::village_snapshot());
  static const View oddities(vitrine::test::odd_snapshot());
  const vitrine::fuzz::Budget budget(size);
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::string_view text = input.substr(0, input.find('\n'));
  const std::string_view value = input.substr(std::min(size, text.size() + 1));
  if (const std::optional<QueryError> error = find_syntax_error(text)) check_error(*error, text);
  try_on(village, text, value);
  try_on(oddities, text, value);
  return 0;
}
