// What the doctor reports (docs/time-travel.md).
#pragma once

#include <vitrine/entity.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace vitrine::diagnosis {

// An error is something that a correct game does not do, and fails a build. Advice may be about
// what the author meant, so its cure must be safe to follow or say when it applies.
enum class Severity : std::uint8_t { error, advice };

// The gravest first. A new kind needs a row below, a Check that reports it (check.hpp), and a row
// in the manual.
enum class FindingKind : std::uint8_t {
  crash,
  missing_frames,
  nan,
  growing_population,
  lost_events,
  infinity,
  dead_reference,
  accidental_match,
  undeclared_order,
  unmatched_system,
  churn,
  archetype_explosion,
  padding,
};

struct FindingKindNames {
  FindingKind kind;
  std::string_view name;  // Scripts depend on it.
  std::string_view title;
};

inline constexpr auto finding_kinds = std::to_array<FindingKindNames>({
    {FindingKind::crash, "crash", "Crash"},
    {FindingKind::missing_frames, "missing_frames", "Missing frames"},
    {FindingKind::nan, "nan", "NaN"},
    {FindingKind::growing_population, "growing_population", "Growing population"},
    {FindingKind::lost_events, "lost_events", "Lost events"},
    {FindingKind::infinity, "infinity", "Infinity"},
    {FindingKind::dead_reference, "dead_reference", "Dead reference"},
    {FindingKind::accidental_match, "accidental_match", "Accidental match"},
    {FindingKind::undeclared_order, "undeclared_order", "Undeclared order"},
    {FindingKind::unmatched_system, "unmatched_system", "Unmatched system"},
    {FindingKind::churn, "churn", "Churn"},
    {FindingKind::archetype_explosion, "archetype_explosion", "Archetype explosion"},
    {FindingKind::padding, "padding", "Padding"},
});
static_assert(
    [] {
      std::size_t next = 0;
      for (const FindingKindNames& row : finding_kinds) {
        if (static_cast<std::size_t>(row.kind) != next++) return false;
      }
      return finding_kinds.back().kind == FindingKind::padding;
    }(),
    "finding_kinds needs a row for each FindingKind, in order");

[[nodiscard]] constexpr std::string_view name_of(FindingKind kind) {
  return finding_kinds[static_cast<std::size_t>(kind)].name;
}
[[nodiscard]] constexpr std::string_view title_of(FindingKind kind) {
  return finding_kinds[static_cast<std::size_t>(kind)].title;
}
[[nodiscard]] constexpr std::string_view name_of(Severity severity) {
  return severity == Severity::error ? "error" : "advice";
}

struct Finding {
  FindingKind kind = FindingKind::nan;
  Severity severity = Severity::advice;
  std::string subject;  // The component, type, population or system that it is about.
  std::string message;  // The evidence, in whole sentences.
  std::string cure;

  // Where to look, as far as each applies.
  std::optional<std::uint64_t> frame;
  Entity entity;
  std::string system;
  std::string field;  // for View::find_field() and field_history()
  std::string query;  // picks the entities concerned, in `frame`
};

}  // namespace vitrine::diagnosis
