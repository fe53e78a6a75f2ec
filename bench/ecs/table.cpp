#include "table.hpp"

#include <algorithm>
#include <cstdio>
#include <ostream>

namespace vitrine::bench {
namespace {

using Cells = std::vector<std::string>;

std::string printed(const char* format, double number) {
  char text[32];
  std::snprintf(text, sizeof text, format, number);
  return text;
}

// The first line is the heading. Columns from `first_number` up to `first_text` are right-aligned.
void print_aligned(std::ostream& out, std::vector<Cells> lines, std::size_t first_number,
                   std::size_t first_text) {
  Cells rule;
  for (std::size_t column = 0; column < lines.front().size(); ++column) {
    const bool is_number = column >= first_number && column < first_text;
    std::size_t width = 3;
    for (const Cells& line : lines) width = std::max(width, line[column].size());
    for (Cells& line : lines) {
      std::string& cell = line[column];
      cell.insert(is_number ? 0 : cell.size(), width - cell.size(), ' ');
    }
    rule.push_back(std::string(width - 1, '-') + (is_number ? ':' : '-'));
  }
  lines.insert(lines.begin() + 1, rule);
  for (const Cells& line : lines) {
    for (const std::string& cell : line) out << "| " << cell << ' ';
    out << "|\n";
  }
}

void append(std::string& list, const std::string& item) {
  list += (list.empty() ? "" : ", ") + item;
}

std::string describe(const Target& target, const std::optional<Verdict>& verdict) {
  const std::string amount = printed("%g", target.amount);
  if (target.kind == Target::Kind::under) return "at most " + amount;
  const bool is_faster = target.kind == Target::Kind::faster;
  const std::string wanted = " (" + std::string(is_faster ? ">= " : "<= ") + amount + ")";
  if (!verdict) return "needs " + std::string(target.against);
  return printed("%.2fx ", verdict->reached) + (is_faster ? "" : "the time of ") +
         verdict->against + wanted;
}

std::string verdict_of(const Standing& standing) {
  if (!standing.checksums_agree) return "CHECKSUMS DIFFER";
  std::string verdict = "met";
  for (const Target& target : standing.row.targets) {
    const std::optional<Verdict> judged = judge(standing, target);
    if (judged && !judged->met) return "MISSED";
    if (!judged) verdict = "not judged";
  }
  return verdict;
}

// Names the library that beats Vitrine, whatever the target is held against.
std::string beaten_by(const Standing& standing) {
  const Sample* ours = standing.best_of(our_name);
  const Sample* peer = standing.best_of(best_peer);
  return ours && peer && peer->cost < ours->cost ? "; behind " + peer->contender : "";
}

Cells line_of(const Standing& standing, const std::vector<std::string>& contenders) {
  const Row& row = standing.row;
  Cells line{std::string(row.title), std::string(row.unit.name), format_count(row.count)};
  for (const std::string& contender : contenders) {
    const Sample* best = standing.best_of(contender);
    line.push_back(best == nullptr ? "" : format_cost(best->cost));
  }
  std::string ratios;
  for (const Target& target : row.targets)
    append(ratios, describe(target, judge(standing, target)));
  line.push_back(standing.best_of(our_name) == nullptr ? "" : ratios);
  line.push_back(verdict_of(standing) + beaten_by(standing));
  return line;
}

void print_forms(std::ostream& out, const std::vector<Standing>& standings,
                 const std::vector<std::string>& contenders) {
  constexpr double worth_showing = 1.5;
  std::vector<Cells> lines{{"Work", "Size", "Slower forms"}};
  for (const Standing& standing : standings) {
    std::string forms;
    for (const std::string& contender : contenders) {
      const Sample* best = standing.best_of(contender);
      for (const Sample& sample : standing.forms) {
        if (sample.contender != contender || sample.cost < best->cost * worth_showing) continue;
        append(forms, contender + " " + sample.form + " " + format_cost(sample.cost) +
                          " (best: " + best->form + ")");
      }
    }
    if (!forms.empty())
      lines.push_back({std::string(standing.row.title), format_count(standing.row.count), forms});
  }
  if (lines.size() == 1) return;
  out << '\n';
  print_aligned(out, lines, 1, 2);
}

}  // namespace

std::string format_cost(double cost) {
  return printed(cost >= 100 ? "%.0f" : cost >= 10 ? "%.1f" : cost >= 1 ? "%.2f" : "%.3f", cost);
}

std::string format_count(std::size_t count) {
  for (const auto& [step, suffix] :
       {std::pair{1'000'000U, "M"}, {1U << 20, "M"}, {1000U, "k"}, {1024U, "k"}}) {
    if (count % step == 0) return std::to_string(count / step) + suffix;
  }
  return std::to_string(count);
}

void print_table(std::ostream& out, const std::vector<Standing>& standings) {
  const std::vector<std::string> contenders = contenders_in(standings);
  Cells heading{"Work", "Unit", "Size"};
  heading.insert(heading.end(), contenders.begin(), contenders.end());
  heading.insert(heading.end(), {"Ratio (target)", "Verdict"});
  std::vector<Cells> lines{heading};
  for (const Standing& standing : standings) lines.push_back(line_of(standing, contenders));
  print_aligned(out, lines, 2, heading.size() - 2);
  print_forms(out, standings, contenders);

  const auto rows_with = [&](std::string_view verdict) {
    return std::count_if(standings.begin(), standings.end(),
                         [&](const Standing& standing) { return verdict_of(standing) == verdict; });
  };
  out << "\nTargets: " << rows_with("met") << " met, " << rows_with("MISSED") << " missed, "
      << rows_with("not judged") << " not judged for want of a contender.\n";
}

}  // namespace vitrine::bench
