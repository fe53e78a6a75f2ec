// Two systems of one phase that no before or after orders run as they were added. That is plain
// enough where data flows down the list. It is reported where swapping two lines would change the
// game by surprise: both change one value, or one reads a value a frame late for no reason.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "console/history/check.hpp"
#include "console/history/system_filter.hpp"
#include "console/history/system_graph.hpp"
#include "console/query/diff.hpp"

namespace vitrine::diagnosis {
namespace {

using analysis::Change;

constexpr std::size_t least_conflicts = 3;        // frames
constexpr std::size_t most_runs_compared = 1024;  // in one frame
constexpr std::size_t entities_sampled = 16;

// One run of one system. What it changed is worked out only if it is asked for.
class SystemRun {
 public:
  SystemRun(std::string name, std::shared_ptr<const analysis::View> before,
            std::shared_ptr<const analysis::View> after)
      : name_(std::move(name)), before_(std::move(before)), after_(std::move(after)) {}

  [[nodiscard]] const std::string& name() const { return name_; }

  // Sorted. The last is none, which stands for the resources.
  const std::vector<Entity>& entities() {
    if (entities_.empty()) {
      entities_ = after_->entities(analysis::diff(*before_, *after_)->changed);
      std::sort(entities_.begin(), entities_.end());
      entities_.emplace_back();
    }
    return entities_;
  }

  // Of values that were there before and after.
  const std::vector<Change>& changes(Entity entity) {
    const auto [place, added] = changes_.try_emplace(entity);
    if (added) {
      place->second = entity ? entity_changes(*before_, *after_, entity)
                             : resource_changes(*before_, *after_, {.events = false});
      std::erase_if(place->second, [](const Change& c) { return c.sort != Change::Sort::changed; });
    }
    return place->second;
  }

 private:
  std::string name_;
  std::shared_ptr<const analysis::View> before_, after_;
  std::vector<Entity> entities_;
  std::map<Entity, std::vector<Change>> changes_;
};

struct Conflict {
  std::uint64_t frame = 0;
  Entity entity;
  std::optional<Change> first;  // none if the first system only reads
  Change second;
};

// Spread over the list, and with its last entry.
std::vector<Entity> sample_of(const std::vector<Entity>& entities) {
  if (entities.size() <= entities_sampled) return entities;
  std::vector<Entity> sample;
  for (std::size_t i = 0; i < entities_sampled; ++i) {
    sample.push_back(entities[i * (entities.size() - 1) / (entities_sampled - 1)]);
  }
  return sample;
}

std::optional<Conflict> overwrite_between(SystemRun& first, SystemRun& second) {
  std::vector<Entity> both;
  std::ranges::set_intersection(first.entities(), second.entities(), std::back_inserter(both));
  for (const Entity entity : sample_of(both)) {
    for (const Change& earlier : first.changes(entity)) {
      for (const Change& later : second.changes(entity)) {
        if (earlier.field == later.field) return Conflict{0, entity, earlier, later};
      }
    }
  }
  return std::nullopt;
}

bool is_part_of(const std::string& field, const std::string& label) {
  return field.starts_with(label) &&
         (field.size() == label.size() || field[label.size()] == '.' || field[label.size()] == '[');
}

std::optional<Conflict> late_read_of(const std::string& component, SystemRun& writer,
                                     const recording::SystemMatches& read,
                                     const analysis::View& view) {
  const std::optional<ComponentIndex> own = view.find_component(component);
  const std::optional<ComponentIndex> index =
      own ? own : view.find_component(component, Role::resource);
  if (!index) return std::nullopt;
  std::vector<Entity> entities = own ? writer.entities() : std::vector<Entity>(1);
  std::erase_if(entities, [&](Entity entity) {
    const std::optional<analysis::Row> row = view.find(entity);
    return own && !(row && is_matched(read, view, *row));
  });
  for (const Entity entity : sample_of(entities)) {
    for (const Change& change : writer.changes(entity)) {
      if (is_part_of(change.field, view.label(*index))) return Conflict{0, entity, {}, change};
    }
  }
  return std::nullopt;
}

// Whether two changes add the same amount, as nearly as a float can.
bool adds_the_same(const Change& a, const Change& b) {
  const auto number = [](const std::string& text) {
    const std::optional<Number> parsed = text::parse_number(text);
    return parsed ? parsed->to_double() : std::nan("");
  };
  const double size = std::abs(number(a.after)) + std::abs(number(a.before)) +
                      std::abs(number(b.after)) + std::abs(number(b.before));
  const double gap = (number(a.after) - number(a.before)) - (number(b.after) - number(b.before));
  return std::abs(gap) <= size * 2e-7;
}

// The conflicts of one pair of systems so far.
struct Quarrel {
  Conflict example;
  std::size_t frames = 0;
  bool constant_amounts = true;
  bool varied_inputs = false;

  void note(const Conflict& conflict) {
    if (frames++ == 0) example = conflict;
    constant_amounts = constant_amounts && conflict.first && example.first &&
                       adds_the_same(*example.first, *conflict.first) &&
                       adds_the_same(example.second, conflict.second);
    varied_inputs = varied_inputs || conflict.second.before != example.second.before;
  }
  // Adding constants gives the same in either order.
  [[nodiscard]] bool proven() const {
    return frames >= least_conflicts && !(constant_amounts && varied_inputs);
  }
  [[nodiscard]] bool settled() const { return frames >= least_conflicts && !constant_amounts; }
};

Finding describe_quarrel(const std::string& first, const std::string& second, const Conflict& c) {
  const std::string a = text::printable(first), b = text::printable(second);
  const std::string value = c.second.field + (c.entity ? " of " + to_string(c.entity) : "");
  const std::string frame = "In frame " + std::to_string(c.frame) + " the system " + a;
  const std::string undeclared = " Only the order in which they were added says which goes first.";
  Finding finding{.kind = FindingKind::undeclared_order,
                  .subject = second,
                  .frame = c.frame,
                  .entity = c.entity,
                  .system = second,
                  .field = c.second.field,
                  .query = c.entity ? to_string(c.entity) : ""};
  if (c.first) {
    finding.message = frame + " changed " + value + " from " + c.first->before + " to " +
                      c.first->after + ", and then " + b + " changed it to " + c.second.after +
                      "." + undeclared;
    finding.cure = "To keep this order, add .after(" + text::quote(first) + ") to " + b + ".";
  } else {
    finding.message = frame + " read " + value + " before " + b +
                      " changed it, so it is always a frame behind." + undeclared;
    finding.cure = "To keep this order, add .before(" + text::quote(second) + ") to " + a +
                   ". If the delay is a mistake, add .after(" + text::quote(second) + ") instead.";
  }
  return finding;
}

class OrderCheck final : public Check {
 public:
  void after_step(const Moment& when, Census& census) override {
    if (when.kind == recording::StepKind::system && runs_.size() < most_runs_compared) {
      runs_.emplace_back(when.system, previous_, census.shared_view());
    }
    previous_ = census.shared_view();
  }

  void frame_ended(const Moment& when, Census& census,
                   const recording::FrameDetail& detail) override {
    if (systems_ != detail.systems) learn(detail.systems);
    std::map<Pair, Conflict> conflicts;
    for (auto first = runs_.begin(); first != runs_.end(); ++first) {
      for (auto second = first + 1; second != runs_.end(); ++second) {
        const Pair pair{first->name(), second->name()};
        const auto known = quarrels_.find(pair);
        if (known != quarrels_.end() && known->second.settled()) continue;
        if (const auto found = conflict_between(*first, *second, detail, census.view())) {
          conflicts.emplace(pair, *found).first->second.frame = when.frame;
        }
      }
    }
    for (const auto& [pair, conflict] : conflicts) quarrels_[pair].note(conflict);
    runs_.clear();
  }

  Status conclude(Census& /*census*/, std::vector<Finding>& findings) override {
    for (const auto& [pair, quarrel] : quarrels_) {
      if (quarrel.proven())
        findings.push_back(describe_quarrel(pair.first, pair.second, quarrel.example));
    }
    return {};
  }

 private:
  using Pair = std::pair<std::string, std::string>;

  void learn(const std::shared_ptr<const recording::SystemList>& systems) {
    systems_ = systems;
    places_.clear();
    if (!SystemGraph::can_hold(*systems)) return;
    graph_.emplace(*systems);
    for (std::size_t i = 0; i < systems->size(); ++i) places_.emplace((*systems)[i].name, i);
  }

  std::optional<Conflict> conflict_between(SystemRun& first, SystemRun& second,
                                           const recording::FrameDetail& detail,
                                           const analysis::View& view) const {
    if (!places_.contains(first.name()) || !places_.contains(second.name())) return std::nullopt;
    const std::size_t i = places_.at(first.name()), j = places_.at(second.name());
    // With j before i, they are runs of two fixed steps.
    if (j < i || graph_->ordered(i, j)) return std::nullopt;
    const recording::SystemDescription& a = (*systems_)[i];
    const recording::SystemDescription& b = (*systems_)[j];
    if (a.exclusive || b.exclusive || !names_in_both(a.writes, b.writes).empty()) {
      if (std::optional<Conflict> found = overwrite_between(first, second)) return found;
    }
    // In a loop of dependencies, some system has to be a frame behind. And a value that only decays
    // or accumulates, as by friction, brings no news.
    if (a.writes.empty() || b.reads.empty() || graph_->feeds(i, j)) return std::nullopt;
    for (const std::string& component : names_in_both(a.reads, b.writes)) {
      if (auto found = late_read_of(component, second, detail.matches[i], view)) return found;
    }
    return std::nullopt;
  }

  std::shared_ptr<const analysis::View> previous_;
  std::vector<SystemRun> runs_;  // of this frame
  std::shared_ptr<const recording::SystemList> systems_;
  std::optional<SystemGraph> graph_;
  std::map<std::string, std::size_t> places_;
  std::map<Pair, Quarrel> quarrels_;
};

}  // namespace

std::unique_ptr<Check> make_order_check() { return std::make_unique<OrderCheck>(); }

}  // namespace vitrine::diagnosis
