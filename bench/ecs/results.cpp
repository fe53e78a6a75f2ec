#include "results.hpp"

#include <algorithm>
#include <map>
#include <sstream>
#include <stdexcept>

namespace vitrine::bench {
namespace {

void add_sample(Standing& standing, const Sample& sample) {
  std::vector<Sample>& forms = standing.forms;
  if (!forms.empty() && forms.front().checksum != sample.checksum) standing.checksums_agree = false;
  const auto known = std::find_if(forms.begin(), forms.end(), [&](const Sample& other) {
    return other.contender == sample.contender && other.form == sample.form;
  });
  if (known == forms.end()) {
    forms.push_back(sample);
  } else {
    known->cost = std::min(known->cost, sample.cost);
  }
}

}  // namespace

void write_sample(std::ostream& out, const Sample& sample) {
  out << sample.workload << '\t' << sample.count << '\t' << sample.contender << '\t' << sample.form
      << '\t' << sample.cost << '\t' << sample.checksum << std::endl;
}

std::vector<Sample> read_samples(std::istream& in) {
  std::vector<Sample> samples;
  for (std::string line; std::getline(in, line);) {
    std::istringstream fields(line);
    Sample& sample = samples.emplace_back();
    std::getline(fields, sample.workload, '\t') >> sample.count >> std::ws;
    std::getline(fields, sample.contender, '\t');
    std::getline(fields, sample.form, '\t') >> sample.cost >> sample.checksum;
    if (!fields)
      throw std::runtime_error("line " + std::to_string(samples.size()) + " is not a sample");
  }
  return samples;
}

bool is_peer(std::string_view contender) {
  // Other builds of Vitrine, loaded for comparison, are not peers either.
  return !contender.starts_with(our_name) &&
         std::find(std::begin(references), std::end(references), contender) == std::end(references);
}

const Sample* Standing::best_of(std::string_view contender) const {
  const auto best = std::find_if(forms.begin(), forms.end(), [&](const Sample& sample) {
    return contender == best_peer ? is_peer(sample.contender) : sample.contender == contender;
  });
  return best == forms.end() ? nullptr : &*best;
}

std::vector<Standing> rank(const std::vector<Sample>& samples) {
  std::map<std::pair<const Row*, std::size_t>, Standing> by_row;
  for (const Sample& sample : samples) {
    const Row* row = nearest_row(sample.workload, sample.count);
    if (row == nullptr) throw std::runtime_error("there is no workload '" + sample.workload + "'");
    Standing& standing = by_row.try_emplace({row, sample.count}, Standing{*row}).first->second;
    standing.row.count = sample.count;
    add_sample(standing, sample);
  }
  std::vector<Standing> standings;
  for (auto& [row, standing] : by_row) {
    std::sort(standing.forms.begin(), standing.forms.end(),
              [](const Sample& a, const Sample& b) { return a.cost < b.cost; });
    standings.push_back(std::move(standing));
  }
  return standings;
}

std::vector<std::string> contenders_in(const std::vector<Standing>& standings) {
  std::vector<std::string> names;
  for (const Standing& standing : standings) {
    for (const Sample& sample : standing.forms) names.push_back(sample.contender);
  }
  const auto group = [](const std::string& name) {
    return name.starts_with(our_name) ? 0 : is_peer(name) ? 1 : 2;
  };
  std::sort(names.begin(), names.end(), [&](const std::string& a, const std::string& b) {
    return group(a) != group(b) ? group(a) < group(b) : a < b;
  });
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

std::optional<Verdict> judge(const Standing& standing, const Target& target) {
  const Sample* ours = standing.best_of(our_name);
  if (ours == nullptr) return std::nullopt;
  if (target.kind == Target::Kind::under) return Verdict{ours->cost, ours->cost <= target.amount};
  const Sample* theirs = standing.best_of(target.against);
  if (theirs == nullptr) return std::nullopt;
  const double speedup = theirs->cost / ours->cost;
  if (target.kind == Target::Kind::faster) {
    return Verdict{speedup, speedup >= target.amount, theirs->contender};
  }
  return Verdict{1 / speedup, 1 / speedup <= target.amount, theirs->contender};
}

}  // namespace vitrine::bench
