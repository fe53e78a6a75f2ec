#include "console/history/search.hpp"

#include <algorithm>
#include <set>

#include "console/query/query.hpp"

namespace vitrine::diagnosis {
namespace {

// Teaches early frames the names that the game met later, so that `Orc, !Frozen` matches before
// anything has been frozen.
class LaterNames {
 public:
  explicit LaterNames(std::shared_ptr<const Schema> later) : later_(std::move(later)) {}

  [[nodiscard]] Snapshot taught(Snapshot snapshot) {
    if (snapshot.schema != original_) {
      original_ = snapshot.schema;
      extended_ = extend(*original_);
    }
    snapshot.schema = extended_;
    return snapshot;
  }

 private:
  [[nodiscard]] std::shared_ptr<const Schema> extend(Schema schema) const {
    std::set<std::pair<Role, std::string>> known;
    for (const SchemaComponent& component : schema.components) {
      known.emplace(component.role, component.name);
    }
    const auto shift = static_cast<TypeIndex>(schema.types.size());
    for (SchemaType type : later_->types) {
      type.element += shift;
      for (SchemaField& field : type.fields) field.type += shift;
      schema.types.push_back(std::move(type));
    }
    for (SchemaComponent component : later_->components) {
      if (known.contains({component.role, component.name})) continue;
      component.type += shift;
      schema.components.push_back(std::move(component));
    }
    return std::make_shared<const Schema>(std::move(schema));
  }

  std::shared_ptr<const Schema> later_, original_, extended_;
};

// None where the query does not suit the View, as when a type had other fields then.
analysis::RowList matching_rows(const analysis::View& view, std::string_view query) {
  auto rows = analysis::Query(view, query).run(analysis::RowMask(view.row_count(), true));
  return rows ? analysis::RowList(std::move(*rows)) : analysis::RowList();
}

// The first of the match's entities that matched when its frame began, or else none.
Result<Entity> matching_from_the_start(const SharedRecording& recording, const Match& match,
                                       LaterNames& names, std::string_view query) {
  std::optional<Snapshot> opening;
  const auto keep = [&](const Moment& when, const Snapshot& state) {
    if (!spans_gap(*recording, when)) return false;
    opening = state;
    return true;
  };
  const std::size_t position = match.when.position;
  if (const Status done = walk(recording, {position, position}, {keep}); !done) return done.error();
  if (!opening) return match.entity;
  const analysis::View then(names.taught(*opening));
  const analysis::View now(names.taught(match.state));
  const analysis::RowList matched = matching_rows(then, query);
  const analysis::RowList matching = matching_rows(now, query);
  for (const analysis::Row row : matching.slice(0, matching.size())) {
    const std::optional<analysis::Row> earlier = then.find(now.entity(row));
    if (earlier && matched.position_of(*earlier)) return now.entity(row);
  }
  return Entity();
}

}  // namespace

Result<std::optional<Match>> first_match(const SharedRecording& recording, std::string_view query,
                                         const SearchOptions& options, const Job& job) {
  const Result<Snapshot> last = last_state(recording, job);
  if (!last) return last.error();
  const analysis::View last_view(*last);
  if (const analysis::Query parsed(last_view, query); parsed.error()) {
    return Error{parsed.error()->describe()};
  }

  LaterNames names(last->schema);
  std::optional<Match> match;
  const auto look = [&](const Moment& when, const Snapshot& state) {
    const analysis::View view(names.taught(state));
    const analysis::RowList rows = matching_rows(view, query);
    if (!rows.empty()) match = Match{when, view.entity(rows[0]), rows.size(), state};
    return !match;
  };
  Visitor visitor;
  // The state before the first step belongs to the frame before.
  if (options.within_frames) {
    visitor.step = [&](const Moment& when, const Snapshot& state) {
      return !when.step || look(when, state);
    };
  }
  std::optional<std::size_t> last_clear;
  visitor.frame_end = [&](const Moment& when, const Snapshot& state, const auto& /*detail*/) {
    if (!look(when, state)) return false;
    last_clear = when.position;
    return true;
  };
  if (const Status done = walk(recording, job, visitor); !done) return done.error();
  if (!match) return match;

  // Where the frame before was not seen, the query may have matched for a long time.
  const std::size_t position = match->when.position;
  const bool after_gap = recording->frames()[position].dropped_before != 0;
  if (after_gap || !last_clear || *last_clear + 1 != position) {
    const Result<Entity> old = matching_from_the_start(recording, *match, names, query);
    if (!old) return old.error();
    if (*old) {
      match->entity = *old;
      match->when = moment_of(*recording, position);
      match->onset = last_clear ? Onset::in_gap : Onset::before_start;
      return match;
    }
  }

  bool done = false;
  const auto matches_there = [&](const Snapshot& state) {
    // A match within the frame counts from when it first appears, even if it goes again.
    if (done) return true;
    const analysis::View view(names.taught(state));
    const std::optional<analysis::Row> row = view.find(match->entity);
    const bool holds = row && matching_rows(view, query).position_of(*row);
    done = holds && options.within_frames;
    return holds;
  };
  Result<Moment> cause = find_cause(recording, position, matches_there);
  if (!cause) return cause.error();
  match->when = std::move(*cause);
  return match;
}

bool is_undone(const recording::Recording& recording, std::size_t position) {
  const auto frames = recording.frames();
  for (std::size_t later = position + 1; later < frames.size(); ++later) {
    const bool goes_on = frames[later].rewound || frames[later - 1].interrupted;
    if (frames[later].number + (goes_on ? 1 : 0) <= frames[position].number) return true;
  }
  return false;
}

Result<std::optional<Match>> first_passing_match(const SharedRecording& recording,
                                                 std::string_view query, const Job& job) {
  if (std::ranges::none_of(recording->frames(), &recording::FrameSummary::detailed)) {
    return std::optional<Match>();
  }
  return first_match(recording, query, {.within_frames = true}, job);
}

}  // namespace vitrine::diagnosis
