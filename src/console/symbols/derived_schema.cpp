#include "console/symbols/derived_schema.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "console/query/debug_fields.hpp"
#include "game/reflect/signature_text.hpp"
#include "game/snapshot/limits.hpp"
#include "game/snapshot/schema_check.hpp"

namespace vitrine::symbols {
namespace {

constexpr std::size_t most_members_in_line = 64;
constexpr std::size_t most_lines_in_advice = 4;

// Too large a size stays too large, for check_schema() to find.
std::uint32_t capped(std::uint64_t size) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(size, detail::max_record_size + 1));
}

bool is_described(const Schema& schema, const SchemaType& type, const Member& member) {
  const std::uint64_t bits = member.bits != 0 ? member.bits : 8 * std::uint64_t{member.type->size};
  return std::ranges::any_of(type.fields, [&](const SchemaField& field) {
    const std::uint64_t first = 8 * std::uint64_t{field.offset};
    const std::uint64_t end = first + 8 * std::uint64_t{schema.types[field.type].size};
    return field.name == member.name ||
           std::max(first, member.first_bit) < std::min(end, member.first_bit + bits);
  });
}

class SchemaDeriver {
 public:
  SchemaDeriver(const Schema& stored, const std::map<TypeIndex, SharedLayout>& classes)
      : stored_(stored), schema_(stored), laid_out_(stored.types.size()) {
    for (const SchemaType& type : stored.types) widenings_.push_back({.stored_size = type.size});
    for (const auto& [index, layout] : classes) add_members(index, *layout);
    for (SchemaComponent& component : schema_.components) add_lines_to_advice(component);
    widen_holders();
    for (TypeIndex index = 0; index < stored.types.size(); ++index) make_room(index);
  }

  Result<DerivedSchema> finish() && {
    if (const auto valid = detail::check_schema(schema_); !valid) return valid.error();
    return DerivedSchema{std::make_shared<const Schema>(std::move(schema_)), std::move(widenings_)};
  }

 private:
  // Every field within names the line for the outermost class, so classes share no types.
  void add_members(TypeIndex index, const Layout& layout) {
    line_ = fields_line(stored_.types[index].name, &layout);
    added_.clear();
    const SchemaType& type = stored_.types[index];
    if (type.kind == Kind::opaque && !type.name.starts_with("std::") && !layout.members.empty())
      lacking_lines_.emplace(index, line_);
    for (const Member& member : layout.members) {
      if (!is_described(stored_, type, member)) add_field(index, member);
    }
    if (!schema_.types[index].fields.empty()) schema_.types[index].kind = Kind::structure;
  }

  // The game could only make up an example of a line, and only for the first class that lacks one.
  void add_lines_to_advice(SchemaComponent& component) const {
    if (component.why_not_saved.empty() || lacking_lines_.empty()) return;
    std::vector<std::string> lines;
    const auto has_enough = [&](value::StoredType part) {
      if (const auto line = lacking_lines_.find(part.index()); line != lacking_lines_.end())
        lines.push_back("friend " + line->second + ';');
      return lines.size() == most_lines_in_advice;
    };
    static_cast<void>(holds(value::StoredType(stored_, component.type), has_enough));
    if (!lines.empty())
      component.why_not_saved += " (by the debug information: " + text::join(lines, " ") + ')';
  }

  void add_field(TypeIndex owner, const Member& member) {
    SchemaField field{.name = member.name,
                      .offset = static_cast<std::uint32_t>(member.first_bit / 8),
                      .type = add_type(*member.type)};
    analysis::mark_debug_field(field, line_, member.in_union);
    if (member.bits != 0 || widenings_[field.type].needed) {
      field.offset =
          append(owner, {field.type, member.first_bit, 0, member.bits, member.type->is_signed});
    }
    schema_.types[owner].fields.push_back(std::move(field));
  }

  // Returns where in the owner's record the step puts its value.
  std::uint32_t append(TypeIndex owner, WideningStep step) {
    std::uint32_t& size = schema_.types[owner].size;
    step.to = size;
    size = capped(std::uint64_t{size} + schema_.types[step.type].size);
    widenings_[owner].needed = true;
    widenings_[owner].steps.push_back(step);
    return step.to;
  }

  TypeIndex add_type(const Layout& layout) {
    const auto index = static_cast<TypeIndex>(schema_.types.size());
    if (const auto [known, is_new] = added_.try_emplace(&layout, index); !is_new) {
      return known->second;
    }
    const bool is_empty = layout.kind == Kind::structure && layout.members.empty();
    schema_.types.push_back({.name = layout.name,
                             .kind = layout.kind,
                             .size = is_empty ? 0 : layout.size,
                             .memory_size = layout.size,
                             .enumerators = layout.enumerators,
                             .count = layout.count,
                             .raw = is_class(layout.kind) && !is_empty});
    // A stored bool may have any bits, as in a union, and a schema's is 0 or 1.
    widenings_.push_back({.needed = layout.kind == Kind::boolean, .stored_size = layout.size});
    for (const Member& member : layout.members) add_field(index, member);
    if (!layout.element) return index;

    const TypeIndex element = add_type(*layout.element);
    SchemaType& type = schema_.types[index];
    type.element = element;
    widenings_[index].needed = widenings_[element].needed;
    if (layout.kind == Kind::array) {
      type.size = capped(std::uint64_t{type.count} * schema_.types[element].size);
    } else if (layout.kind == Kind::optional) {
      type.size = sizeof(HeapRange);
      widenings_[index].needed = true;
      widenings_[index].flag_offset = layout.flag_offset;
    }
    return index;
  }

  // What holds a type that is widened is widened too.
  void widen_holders() {
    std::vector<bool> needed = mapped<bool>(widenings_, &Widening::needed);
    analysis::mark_holders(stored_, needed);
    for (std::size_t i = 0; i < needed.size(); ++i) widenings_[i].needed = needed[i];
  }

  // Of a stored type: moves each of the game's fields that is widened to the end of the record.
  void make_room(TypeIndex index) {
    if (!widenings_[index].needed || laid_out_[index]) return;
    laid_out_[index] = true;
    SchemaType& type = schema_.types[index];
    if (type.kind == Kind::array) {
      make_room(type.element);
      type.size = capped(std::uint64_t{type.count} * schema_.types[type.element].size);
    }
    if (type.form == Form::alternative) {
      make_room(type.element);
      type.size = capped(std::uint64_t{schema_.types[type.element].size} + 1);
    }
    for (SchemaField& field : std::span(type.fields).first(stored_.types[index].fields.size())) {
      if (!widenings_[field.type].needed) continue;
      make_room(field.type);
      field.offset = append(index, {field.type, 8 * std::uint64_t{field.offset}});
    }
  }

  const Schema& stored_;
  Schema schema_;
  std::vector<Widening> widenings_;
  std::vector<bool> laid_out_;
  std::string line_;
  std::map<TypeIndex, std::string> lacking_lines_;  // of the classes that have no fields
  std::map<const Layout*, TypeIndex> added_;
};

}  // namespace

// A field with text or a list is stored behind the object's bytes, where it leaves zeros. Only its
// name then shows which member those are.
bool can_add_members(const Schema& stored, TypeIndex index, const Layout& layout) {
  const SchemaType& type = stored.types[index];
  return std::ranges::all_of(type.fields, [&](const SchemaField& field) {
    if (field.offset < type.memory_size || stored.types[field.type].size == 0) return true;
    const Member* member = first_with(layout.members, &Member::name, field.name);
    return member != nullptr && !member->in_union;
  });
}

Result<DerivedSchema> derive_schema(const Schema& stored,
                                    const std::map<TypeIndex, SharedLayout>& classes) {
  return SchemaDeriver(stored, classes).finish();
}

std::string fields_line(std::string_view class_name, const Layout* layout) {
  for (std::size_t colon = 0;
       (colon = reflect::find_outside_brackets(class_name, 0, ":")) < class_name.size();) {
    class_name.remove_prefix(colon + 1);
  }
  std::string line = "VITRINE_FIELDS(" + std::string(class_name.substr(0, class_name.find('<')));
  if (layout == nullptr || layout->members.size() > most_members_in_line) {
    return line + ", member, member...)";
  }
  for (const Member& member : layout->members) line += ", " + member.name;
  return line + ')';
}

}  // namespace vitrine::symbols
