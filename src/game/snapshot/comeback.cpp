#include "game/snapshot/comeback.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <vector>

#include "base/lists.hpp"
#include "game/reflect/kinds.hpp"
#include "game/reflect/objects.hpp"

namespace vitrine::detail {
namespace {

bool has_room_for_more_members(const TypeInfo& type) {
  std::size_t seen = 0;
  for (const FieldInfo& field : type.fields)
    seen += field.type->empty || is_property(*field.type) ? 0 : field.type->size;
  return type.may_hide_members && seen < type.size;
}

// Of the type itself, not of its fields.
bool has_members_outside_record(const TypeInfo& type) {
  if (type.proxy != nullptr) return false;
  if (type.kind == Kind::opaque) return hidden_bits(type).empty();
  if (type.kind != Kind::structure) return is_sequence(type.kind) && !type.operations.resize;
  const bool is_stored_raw =
      type.trivial && type.operations.clear_padding != nullptr &&
      std::ranges::none_of(type.fields, [](auto& one) { return is_property(*one.type); });
  return !is_stored_raw && has_room_for_more_members(type);
}

// Its record gives an equal value. But a copy also keeps the order of a hash table, the link to a
// shared object that others hold too, and whatever a type's hooks leave out.
bool is_better_copied(const TypeInfo& type) {
  return type.unordered || type.form == Form::shared ||
         (type.proxy != nullptr && type.may_hide_members);
}

bool has_destructor_over_plain_fields(const TypeInfo& type) {
  return type.operations.destroy != nullptr && !type.fields.empty() &&
         std::ranges::all_of(type.fields, [](const FieldInfo& one) { return one.type->trivial; }) &&
         !has_members_outside_record(type);
}

// What the records of a type lack.
class RecordSurvey {
 public:
  explicit RecordSurvey(const TypeInfo& type) { visit(type, std::string(type.name), true, true); }

  bool has_addresses = false;  // at fixed places in the object
  bool needs_copy = false;
  bool prefers_copy = false;
  bool frees_plain_fields = false;
  bool holds_snapshots = false;
  std::string uncopyable;  // the first of the innermost parts that need a copy and allow none
  bool is_uncopyable_standard = false;

  [[nodiscard]] std::string_view why_copies_go_stale() const {
    // Each would keep the one before alive, for ever.
    if (holds_snapshots) return "it holds snapshots itself";
    return frees_plain_fields ? "its destructor may free what it refers to" : "";
  }

 private:
  void visit(const TypeInfo& type, const std::string& path, bool is_fixed, bool is_owned) {
    // A type that holds itself may be nested more deeply than a record can be.
    prefers_copy = prefers_copy || is_better_copied(type) || contains(enclosing_, &type);
    if (type.empty || !seen_.emplace(&type, is_fixed, is_owned).second) return;
    enclosing_.push_back(&type);
    if (type.proxy != nullptr && type.operations.set != nullptr)
      visit(*type.proxy, path, false, is_owned);
    if (type.kind == Kind::pointer) (is_fixed ? has_addresses : needs_copy) = true;
    for (const FieldInfo& field : type.fields)
      visit(*field.type, path + "." + std::string(field.name),
            is_fixed && type.kind == Kind::structure, is_owned);
    if (type.element != nullptr)
      visit(*type.element, path + "[]", is_fixed && type.kind == Kind::array,
            is_owned && type.form != Form::shared);
    enclosing_.pop_back();
    frees_plain_fields = frees_plain_fields || (is_owned && has_destructor_over_plain_fields(type));
    holds_snapshots = holds_snapshots || type.name.find("vitrine::Snapshot") != std::string::npos;
    if (!has_members_outside_record(type)) return;
    needs_copy = true;
    if (!uncopyable.empty() || can_copy(type)) return;
    uncopyable = path == type.name ? "it" : path + " (" + std::string(type.name) + ")";
    is_uncopyable_standard = is_standard(type);
  }

  std::set<std::tuple<const TypeInfo*, bool, bool>> seen_;
  std::vector<const TypeInfo*> enclosing_;
};

// Finds the parts that keep a type from being copied.
class CopyObstacles {
 public:
  CopyObstacles(const TypeInfo& type, const std::string& name) { visit(type, name); }

  std::string certain;   // the first that has no copy at all
  std::string possible;  // the first class that may have one

 private:
  // Whether it found one.
  bool visit(const TypeInfo& type, const std::string& path) {
    if (can_copy(type) || is_property(type)) return false;
    if (!seen_.insert(&type).second) return false;
    const bool is_unique = type.form == Form::unique;
    bool is_within = false;
    // A class that was described by hand may have a copy constructor that deals with its members.
    if (!is_unique && !type.may_hide_members) {
      for (const FieldInfo& field : type.fields)
        is_within |= visit(*field.type, path + "." + std::string(field.name));
      if (type.element != nullptr)
        is_within |= visit(*type.element, is_list(type.kind) ? path + "[]" : path);
    }
    if (is_within || (type.element != nullptr && !is_unique)) return is_within;
    std::string& first = is_unique || is_standard(type) ? certain : possible;
    if (first.empty())
      first = path == type.name ? path : path + " (" + std::string(type.name) + ")";
    return true;
  }

  std::set<const TypeInfo*> seen_;
};

}  // namespace

Comeback comeback_of(const TypeInfo& type) {
  const RecordSurvey survey(type);
  if (survey.needs_copy || !(type.trivial || can_construct(type)))
    return can_copy(type) ? Comeback::copy : Comeback::part;
  if (survey.prefers_copy && can_copy(type) && survey.why_copies_go_stale().empty())
    return Comeback::copy;
  return survey.has_addresses ? Comeback::bytes : Comeback::record;
}

bool is_whole_in_record(const TypeInfo& type) {
  const RecordSurvey survey(type);
  return !survey.needs_copy && !survey.has_addresses;
}

std::string why_only_in_part(const TypeInfo& type) {
  const RecordSurvey survey(type);
  return (survey.uncopyable.empty() ? "it" : survey.uncopyable) + " cannot be copied" +
         (survey.is_uncopyable_standard ? "" : ", or lacks vitrine::enable_copy");
}

std::string why_not_copyable(const TypeInfo& type, const std::string& name) {
  const CopyObstacles found(type, name);
  if (!found.certain.empty()) return found.certain + " has no copy constructor";
  return (found.possible.empty() ? name : found.possible) +
         " is not known to be copyable; if it is, set vitrine::enable_copy for it";
}

std::string_view why_copies_go_stale(const TypeInfo& type) {
  return RecordSurvey(type).why_copies_go_stale();
}

}  // namespace vitrine::detail
