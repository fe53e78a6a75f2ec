#include "console/query/debug_fields.hpp"

#include <algorithm>
#include <memory>

#include "base/lists.hpp"
#include "base/text/text.hpp"

namespace vitrine::analysis {
namespace {

// The marks are in the tooltip, which goes wherever a schema is copied to, and which the user sees.
constexpr std::string_view debug_mark = "Known only from debug information. To edit it, write ";
constexpr std::string_view union_mark = " It shares its bytes with other members of a union.";
constexpr std::string_view after_line = " in the class.";

// It is found by the type of a pointer's deleter, which no file can imitate.
struct StoredSnapshot {
  Snapshot snapshot;

  void operator()(const void*) { snapshot = {}; }
};

const Snapshot* stored_behind(const Snapshot& shown) {
  if (shown.attachments.empty()) return nullptr;
  const auto* stored = std::get_deleter<StoredSnapshot>(shown.attachments.back().storage);
  return stored != nullptr ? &stored->snapshot : nullptr;
}

}  // namespace

void mark_debug_field(SchemaField& field, std::string_view line, bool in_union) {
  field.read_only = true;
  field.tooltip.assign(debug_mark).append(line).append(after_line);
  if (in_union) field.tooltip += union_mark;
}

bool is_debug_field(const SchemaField* field) {
  return field != nullptr && field->read_only && field->tooltip.starts_with(debug_mark);
}

bool is_union_member(const SchemaField& field) {
  return is_debug_field(&field) && field.tooltip.ends_with(union_mark);
}

std::vector<bool> types_with_debug_fields(const Schema& schema) {
  std::vector<bool> marked = mapped<bool>(schema.types, [](const SchemaType& type) {
    return std::ranges::any_of(type.fields, [](const auto& one) { return is_debug_field(&one); });
  });
  mark_holders(schema, marked);
  return marked;
}

Status check_game_knows(std::string_view name, const SchemaField* field) {
  if (!is_debug_field(field)) return {};
  std::string_view line = field->tooltip;
  line.remove_prefix(debug_mark.size());
  line = line.substr(0, line.rfind(after_line));
  // The line comes early, since the window's status line shows only so much.
  return Error{std::string(name) + " is read-only: write " + text::printable(line) +
               " in the class to edit it or to break on it"};
}

Status check_game_knows(const Condition& condition) {
  for (const std::optional<Operand>* operand : {&condition.field, &condition.other}) {
    if (!*operand || !is_debug_field((*operand)->path.field())) continue;
    const value::StoredPath& path = (*operand)->path;
    const std::string& component = path.type().schema().components[(*operand)->component].name;
    return check_game_knows(text::printable(component + '.' + (*operand)->text), path.field());
  }
  for (const Condition& part : condition.parts) {
    if (Status known = check_game_knows(part); !known) return known;
  }
  return {};
}

std::string why_read_only(const Field& field) {
  const Status known = check_game_knows(field.name, field.hints);
  return known ? field.name + " is read-only" : known.error().message;
}

void remember_stored(Snapshot& shown, Snapshot stored) {
  shown.attachments.push_back({.storage = {nullptr, StoredSnapshot{std::move(stored)}}});
}

bool has_debug_fields(const Snapshot& snapshot) { return stored_behind(snapshot) != nullptr; }

Snapshot as_stored(const Snapshot& snapshot) {
  const Snapshot* behind = stored_behind(snapshot);
  if (behind == nullptr) return snapshot;
  Snapshot stored = *behind;
  stored.frame = snapshot.frame;
  return stored;
}

}  // namespace vitrine::analysis
