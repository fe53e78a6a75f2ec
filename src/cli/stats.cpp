#include <algorithm>

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "cli/arguments.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "console/formats/text_table.hpp"
#include "console/query/statistics.hpp"

namespace vitrine::cli {
namespace {

constexpr std::size_t longest_bar = 40;

std::string distribution_json(const analysis::Distribution& found) {
  JsonObject json;
  json.count("count", found.count)
      .count("missing", found.missing)
      .count("nan", found.nan)
      .count("infinite", found.infinite);
  if (found.moments) {
    json.number("min", found.moments->min)
        .number("max", found.moments->max)
        .number("mean", found.moments->mean)
        .number("deviation", found.moments->deviation);
  }
  std::vector<JsonObject> bins;
  for (const analysis::Bin& bin : found.bins) {
    bins.push_back(
        JsonObject().text("label", bin.label).count("count", bin.count).text("query", bin.query));
  }
  return json.objects("bins", bins).document();
}

std::string distribution_text(const analysis::Distribution& found) {
  std::vector<std::vector<std::string>> summary{{"count", text::count_text(found.count)}};
  for (const auto& [name, count] :
       {std::pair("missing", found.missing), std::pair("nan", found.nan),
        std::pair("infinite", found.infinite)}) {
    if (count != 0) summary.push_back({name, text::count_text(count)});
  }
  if (found.moments) {
    summary.push_back({"min", text::rounded_text(found.moments->min)});
    summary.push_back({"max", text::rounded_text(found.moments->max)});
    summary.push_back({"mean", text::rounded_text(found.moments->mean)});
    summary.push_back({"deviation", text::rounded_text(found.moments->deviation)});
  }
  std::size_t most = 1;
  for (const analysis::Bin& bin : found.bins) most = std::max(most, bin.count);
  std::vector<std::vector<std::string>> bars;
  for (const analysis::Bin& bin : found.bins) {
    bars.push_back({bin.label, text::count_text(bin.count),
                    std::string((bin.count * longest_bar + most - 1) / most, '#')});
  }
  return formats::TextTable({false, false}).text(summary) + (bars.empty() ? "" : "\n") +
         formats::TextTable({false, true, false}).text(bars);
}

}  // namespace

void run_stats(const Options& options) {
  const analysis::View view(open_file(options));
  const analysis::Field field = comparable_field(view, options.field);
  const analysis::Distribution found =
      *distribution(view, rows_matching(view, options.query), field, options.bins);
  print(options.json ? distribution_json(found) : distribution_text(found));
}

}  // namespace vitrine::cli
