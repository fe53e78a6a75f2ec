#include "console/history/signs_of_life.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "base/lists.hpp"
#include "console/query/value_text.hpp"
#include "console/query/view.hpp"

namespace vitrine::diagnosis {
namespace {

constexpr std::size_t looks_at_a_cohort = 32;

using Course = std::vector<double>;             // one number, over time
using Courses = std::map<std::string, Course>;  // of one entity, by the field's name

// Stand-ins for what is no number. They tell whether it changes to and fro, and nothing more.
void note_stand_ins(const std::string& field, analysis::Value value, Courses& courses) {
  constexpr std::size_t most_words = 16;
  const std::span<const std::byte> raw = value.raw();
  if (raw.empty() || raw.size() % sizeof(float) != 0 || raw.size() > most_words * sizeof(float)) {
    const std::size_t hash = std::hash<std::string>()(analysis::value_text(value));
    return courses[field + "[]"].push_back(static_cast<double>(hash));
  }
  // A few bytes that cannot be seen into are mostly a vector of floats.
  for (std::size_t at = 0; at < raw.size(); at += sizeof(float)) {
    const auto word = detail::load_bytes<float>(raw.data() + at);
    if (std::isfinite(word)) courses[field + '[' + std::to_string(at) + ']'].push_back(word);
  }
}

void note_numbers(const analysis::View& view, Entity entity, Courses& courses) {
  const std::optional<analysis::Row> row = view.find(entity);
  if (!row) return;
  std::vector<analysis::Field> fields;
  for (const ComponentIndex component : view.components_of(*row)) {
    append_leaf_fields(view.schema(), view.whole(component), fields);
  }
  for (const analysis::Field& field : fields) {
    const analysis::Value value = view.value(*row, field);
    if (!value || analysis::is_marker(value.type())) continue;
    if (!is_numeric(value.kind())) {
      note_stand_ins(field.name, value, courses);
    } else if (const double number = value.number().to_double(); std::isfinite(number)) {
      courses[field.name].push_back(number);
    }
  }
}

bool ever_rises(const Course& course) { return !std::ranges::is_sorted(course, std::greater()); }
bool ever_falls(const Course& course) { return !std::ranges::is_sorted(course); }

// What dies away, as a speed does by friction, never arrives.
bool keeps_its_pace(const Course& course) {
  const double middle = course[course.size() / 2];
  return 3 * std::abs(course.back() - middle) >= 2 * std::abs(middle - course.front());
}

bool is_coordinate(const std::string& field) {
  return field.ends_with(".x") || field.ends_with(".y") || field.ends_with(".z") ||
         field.ends_with(".w");
}

// It falls towards zero, or rises towards a constant beside it, as an age does to a lifetime.
bool is_running_out(const Courses& courses, const std::string& field) {
  const auto found = courses.find(field);
  if (found == courses.end() || field.ends_with(']')) return false;
  const Course& course = found->second;
  if (ever_rises(course) == ever_falls(course) || !keeps_its_pace(course)) return false;
  if (ever_falls(course)) return course.back() > 0;
  const std::size_t dot = field.rfind('.');
  if (dot == std::string::npos || is_coordinate(field)) return false;
  return std::ranges::any_of(courses, [&](const auto& other) {
    return !other.first.ends_with(']') &&
           other.first.starts_with(std::string_view(field).substr(0, dot + 1)) &&
           !ever_rises(other.second) && !ever_falls(other.second) &&
           other.second.back() > course.back();
  });
}

std::string sign_among(const std::vector<Courses>& entities) {
  if (entities.empty()) return {};
  for (const auto& entry : entities[0]) {
    const auto runs_out = [&](const Courses& one) { return is_running_out(one, entry.first); };
    if (std::ranges::all_of(entities, runs_out)) {
      return "their " + entry.first + " is still running out";
    }
  }
  const auto is_steered = [](const Courses& one) {
    return std::ranges::any_of(one, [](const auto& entry) {
      return ever_rises(entry.second) && ever_falls(entry.second);
    });
  };
  const auto steered = static_cast<std::size_t>(std::ranges::count_if(entities, is_steered));
  return 2 * steered >= entities.size() ? "the oldest are still active" : "";
}

}  // namespace

Result<std::vector<std::string>> signs_of_life(const SharedRecording& recording,
                                               std::span<const Cohort> cohorts, Job job) {
  std::vector<std::vector<Courses>> seen;
  job.first = job.last + 1;
  for (const Cohort& cohort : cohorts) {
    seen.emplace_back(cohort.entities.size());
    if (!cohort.entities.empty()) job.first = std::min(job.first, cohort.first);
  }
  const auto look = [&](const Moment& when, const Snapshot& state, const auto& /*detail*/) {
    std::optional<analysis::View> view;
    for (std::size_t i = 0; i < cohorts.size(); ++i) {
      const std::size_t stride = (job.last - cohorts[i].first) / looks_at_a_cohort + 1;
      if (when.position < cohorts[i].first || (job.last - when.position) % stride != 0) continue;
      for (std::size_t j = 0; j < seen[i].size(); ++j) {
        note_numbers(view ? *view : view.emplace(state), cohorts[i].entities[j], seen[i][j]);
      }
    }
    return true;
  };
  if (const Status done = walk(recording, job, {.frame_end = look}); !done) return done.error();
  return mapped(seen, sign_among);
}

}  // namespace vitrine::diagnosis
