#include "console/history/history.hpp"

#include <algorithm>
#include <tuple>

#include "console/formats/row_export.hpp"
#include "console/history/excerpt.hpp"
#include "console/query/cells.hpp"
#include "console/query/contrast.hpp"
#include "console/query/diff.hpp"
#include "console/query/names.hpp"
#include "game/match/shared_values.hpp"

namespace vitrine::diagnosis {
namespace {

using analysis::View;
using Sort = HistoryEntry::Sort;
using Comparison = std::function<void(const Moment&, const View& before, const View& after)>;

// Calls `compare` with excerpts at each step that may have changed the entity; and first with the
// state that the walk starts from as both.
Status follow_entity(const SharedRecording& recording, Entity entity, const Job& job,
                     const Comparison& compare) {
  std::unique_ptr<const View> before;
  const auto look = [&](const Moment& when, const Snapshot& state) {
    const std::optional<Snapshot> filled = analysis::with_shared_values(state);
    Snapshot excerpt = excerpt_of(filled ? *filled : state, entity);
    if (before && same_excerpt(before->snapshot(), excerpt)) return true;
    auto after = std::make_unique<const View>(std::move(excerpt));
    compare(when, before ? *before : *after, *after);
    before = std::move(after);
    return true;
  };
  return walk(recording, job, {look});
}

// Finds one field in excerpts, whose schema may grow on the way.
class FieldTracker {
 public:
  explicit FieldTracker(std::string key) : key_(std::move(key)) {}

  struct Reading {
    std::vector<analysis::Link> values;  // one, or one for each pair
    bool pairs = false;
  };

  // In the schema that was read last.
  [[nodiscard]] const analysis::Field* field() const { return field_ ? &*field_ : nullptr; }

  [[nodiscard]] Reading read(const View& view) {
    if (schema_ != view.snapshot().schema) adopt(view);
    if (!field_) return {};
    Reading reading{.pairs = analysis::is_relation(schema_->components[field_->component].role)};
    const auto add = [&](Entity target, analysis::Value whole) {
      if (const analysis::Value value = field_->in(whole))
        reading.values.push_back({.target = target, .data = value});
    };
    if (schema_->components[field_->component].role == Role::resource) {
      add({}, view.pool_value(field_->component));
    } else if (view.row_count() != 0 && !reading.pairs) {
      add({}, view.value(0, field_->component));
    } else if (view.row_count() != 0) {
      for (const analysis::Link& link : view.links_from(0, field_->component)) {
        add(link.target, link.data);
      }
    }
    return reading;
  }

  // Both are of the last reading.
  [[nodiscard]] static std::string text(const Reading& reading) {
    std::string text;
    for (const analysis::Link& one : reading.values) {
      if (!text.empty()) text += ", ";
      if (reading.pairs) text += to_string(one.target) + (has_data(one.data) ? " " : "");
      if (has_data(one.data)) text += analysis::value_text(one.data);
    }
    return text;
  }

  [[nodiscard]] std::string json(const Reading& reading) const {
    if (reading.values.empty()) return "null";
    if (!reading.pairs && !has_data(reading.values[0].data)) return "true";
    std::string json;
    reading.pairs ? append_json_links(json, *writer_, reading.values)
                  : writer_->append(json, reading.values[0].data);
    return json;
  }

 private:
  static bool has_data(analysis::Value value) { return value.type().size != 0; }

  void adopt(const View& view) {
    schema_ = view.snapshot().schema;
    Result<analysis::Field> field = view.find_again(key_);
    field_ = field ? std::optional(std::move(*field)) : std::nullopt;
    writer_.emplace(*schema_, formats::JsonValueWriter::Style::plain);
  }

  std::string key_;
  std::shared_ptr<const Schema> schema_;
  std::optional<analysis::Field> field_;
  std::optional<formats::JsonValueWriter> writer_;
};

bool same_reading(const FieldTracker::Reading& a, const FieldTracker::Reading& b) {
  return std::ranges::equal(a.values, b.values, [](const auto& x, const auto& y) {
    return x.target == y.target && analysis::same_value(x.data, y.data);
  });
}

// For an entry whose texts look the same.
void show_difference(const FieldTracker::Reading& old, const FieldTracker::Reading& now,
                     HistoryEntry& entry) {
  const auto [was, is] = std::ranges::mismatch(old.values, now.values, [](auto& x, auto& y) {
    return analysis::same_value(x.data, y.data);
  });
  if (was == old.values.end() || is == now.values.end()) return;
  std::tie(entry.before, entry.after) = analysis::contrasting_texts(was->data, is->data);
  if (!now.pairs) return;
  entry.before.insert(0, to_string(was->target) + ' ');
  entry.after.insert(0, to_string(is->target) + ' ');
}

std::optional<Sort> life_event(const View& before, const View& after) {
  if (before.row_count() == after.row_count()) return std::nullopt;
  return after.row_count() != 0 ? Sort::spawned : Sort::destroyed;
}

History with_onsets(History history, const recording::Recording& recording) {
  for (HistoryEntry& entry : history.entries) {
    if (spans_gap(recording, entry.when)) entry.onset = Onset::in_gap;
  }
  return history;
}

// Whether the path names an element by a key that several may have.
bool may_name_several(const Schema& schema, const analysis::Field& field) {
  const SchemaType* type = &schema.types[schema.components[field.component].type];
  for (const std::uint32_t step : field.path) {
    if (step == analysis::keyed_element && !has_unique_keys(type->form)) return true;
    type = &schema.types[has_elements(type->kind) ? type->element : type->fields[step].type];
  }
  return false;
}

Sort sort_of(const analysis::Change& change) {
  if (change.sort == analysis::Change::Sort::changed) return Sort::changed;
  return change.sort == analysis::Change::Sort::added ? Sort::added : Sort::removed;
}

}  // namespace

Result<History> field_history(const SharedRecording& recording, Entity entity,
                              std::string_view field, const Job& job) {
  Result<Snapshot> last = last_state(recording, job);
  if (!last) return last.error();
  const View names(std::move(*last));
  const Result<analysis::Field> named =
      entity ? names.find_entity_field(field) : names.find_field(field);
  if (!named) return named.error();
  const Role role = names.schema().components[named->component].role;
  if (role == Role::event) return Error{named->name + " is an event, which has no history"};
  if (may_name_several(names.schema(), *named))
    return Error{named->name + " may mean several elements; ask for the whole container"};

  History history;
  FieldTracker tracker(named->key);
  FieldTracker::Reading old;  // It points into `before`.
  std::string old_text, old_json;
  const auto compare = [&](const Moment& when, const View& before, const View& after) {
    FieldTracker::Reading now = tracker.read(after);
    const bool start = &before == &after;
    history.entity_seen |= role == Role::resource || after.row_count() != 0;
    if (tracker.field() != nullptr)
      history.unrecorded.add_stored_elsewhere(after, *tracker.field());
    history.field_seen |= !now.values.empty() || history.unrecorded;
    if (start || !same_reading(old, now)) {
      const Sort sort = life_event(before, after)
                            .value_or(old.values.empty()   ? Sort::added
                                      : now.values.empty() ? Sort::removed
                                                           : Sort::changed);
      HistoryEntry entry{
          sort, when, named->name, old_text, FieldTracker::text(now), old_json, tracker.json(now)};
      old_text = entry.after;
      old_json = entry.after_json;
      if (entry.before == entry.after) show_difference(old, now, entry);
      if (!start) history.entries.push_back(std::move(entry));
    }
    old = std::move(now);
  };
  const Status done =
      follow_entity(recording, role == Role::resource ? Entity() : entity, job, compare);
  if (!done) return done.error();
  if (history.field_seen) history.unrecorded.add(names.schema(), *named);
  return with_onsets(std::move(history), *recording);
}

Result<History> entity_history(const SharedRecording& recording, Entity entity, Detail detail,
                               const Job& job) {
  History history;
  std::vector<ComponentIndex> surveyed;
  const auto compare = [&](const Moment& when, const View& before, const View& after) {
    history.entity_seen |= after.row_count() != 0;
    if (detail == Detail::values && after.row_count() != 0) {
      std::vector<ComponentIndex> held = after.components_of(0);
      if (held != surveyed || after.snapshot().schema != before.snapshot().schema)
        history.unrecorded.add(after, 0);
      for (const ComponentIndex component : held)
        history.unrecorded.add_stored_elsewhere(after, after.whole(component));
      surveyed = std::move(held);
    }
    if (const std::optional<Sort> sort = life_event(before, after)) {
      const auto text = [](const View& view) {
        return view.row_count() != 0 ? row_text(view, 0) : std::string();
      };
      history.entries.push_back({*sort, when, {}, text(before), text(after)});
      return;
    }
    for (const analysis::Change& change : entity_changes(before, after, entity)) {
      if (detail == Detail::structure && (sort_of(change) == Sort::changed || change.of_key))
        continue;
      history.entries.push_back({sort_of(change), when, change.field, change.before, change.after});
    }
  };
  if (const Status done = follow_entity(recording, entity, job, compare); !done)
    return done.error();
  history.field_seen = history.entity_seen;
  return with_onsets(std::move(history), *recording);
}

}  // namespace vitrine::diagnosis
