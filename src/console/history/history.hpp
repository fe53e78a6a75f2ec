// Who wrote this? The changes of one field, or of all of an entity, over a recording.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "console/history/walk.hpp"
#include "console/query/unrecorded.hpp"

namespace vitrine::diagnosis {

struct HistoryEntry {
  enum class Sort : std::uint8_t { spawned, destroyed, added, removed, changed };

  Sort sort = Sort::changed;
  Moment when;
  std::string field;   // "Position.x", "Frozen", "ChildOf(#3)"; empty for a whole entity
  std::string before;  // as value_text(); empty where there was no value
  std::string after;
  // Only field_history() fills these.
  std::string before_json = "null";
  std::string after_json = "null";
  Onset onset = Onset::seen;
};

struct History {
  std::vector<HistoryEntry> entries;  // oldest first
  bool entity_seen = false;           // It was alive at some moment.
  bool field_seen = false;            // It had the field at some moment.
  analysis::Unrecorded unrecorded;    // What it had whose changes cannot be among the entries.
};

// `field` is what View::find_field() takes: a field, a whole component, a tag or a relation. For a
// resource, `entity` is not used. Fails if the recording knows no such field.
Result<History> field_history(const SharedRecording& recording, Entity entity,
                              std::string_view field, const Job& job = {});

enum class Detail : std::uint8_t {
  structure,  // its spawning and end, and each component, tag or pair that came or went
  values,     // and each field that changed
};

Result<History> entity_history(const SharedRecording& recording, Entity entity, Detail detail,
                               const Job& job = {});

}  // namespace vitrine::diagnosis
