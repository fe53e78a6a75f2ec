// What the doctor reports (docs/time-travel.md).
#pragma once

#include <vitrine/entity.hpp>

#include <cstdint>
#include <optional>
#include <string>

#include "game/reflect/enum_name.hpp"

namespace vitrine::diagnosis {

// An error is something that a correct game does not do, and fails a build. Advice may be about
// what the author meant, so its cure must be safe to follow or say when it applies.
enum class Severity : std::uint8_t { error, advice };

// The gravest first. A new kind needs a Check that reports it (check.hpp), and a row in the manual.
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
