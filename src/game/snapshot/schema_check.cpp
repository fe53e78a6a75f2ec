#include "game/snapshot/schema_check.hpp"

#include <algorithm>

#include "game/snapshot/list_limit.hpp"
#include "game/value/types.hpp"

namespace vitrine::detail {
namespace {

bool size_suits_kind(const Schema& schema, const SchemaType& type) {
  if (type.kind == Kind::pointer) return type.size == 4 || type.size == 8;
  if (is_class(type.kind))
    return !type.raw || (type.memory_size != 0 && type.memory_size <= type.size);
  const std::uint64_t element_size = schema.types[type.element].size;
  if (type.kind == Kind::enumeration) return type.size == element_size;
  if (type.kind == Kind::array) return type.size == type.count * element_size;
  if (type.form == Form::shared) return type.size == sizeof(SharedRecord);
  if (type.form == Form::alternative) return type.size > element_size;
  // An entity and a HeapRange have eight bytes.
  return type.size == (is_numeric(type.kind) ? size_of(type.kind) : 8);
}

bool form_suits_kind(const Schema& schema, const SchemaType& type) {
  const auto is_alternative = [&](const SchemaField& field) {
    return schema.types[field.type].form == Form::alternative;
  };
  if (is_map(type.form) && schema.types[type.element].fields.size() != 2) return false;
  if (is_keyed(type.form)) return type.kind == Kind::vector;
  if (is_owning_pointer(type.form)) return is_sequence(type.kind);
  if (type.form == Form::variant)
    return type.kind == Kind::structure && std::ranges::all_of(type.fields, is_alternative);
  return type.form == Form::plain ||
         (type.form == Form::alternative && type.kind == Kind::optional);
}

template <class Member>
bool has_overlong_name(const std::vector<Member>& members) {
  return std::any_of(members.begin(), members.end(),
                     [](const Member& one) { return one.name.size() > max_member_name_size; });
}

// What is wrong with one type, looking no further than the types that it names.
const char* local_fault(const Schema& schema, const SchemaType& type) {
  const std::size_t known = schema.types.size();
  if (type.kind > Kind::pointer) return "is of an unknown kind";
  if (type.element >= known) return "has an unknown element type";
  if (type.size > max_record_size) return "is larger than the limit of 256 MiB";
  if (type.name.size() > max_name_size) return "has a name over the limit of 16 KiB";
  if (type.enumerators.size() > max_enumerators) return "is over the limit of 16,384 enumerators";
  if (has_overlong_name(type.fields) || has_overlong_name(type.enumerators)) {
    return "has a field or enumerator whose name is over the limit of 1 KiB";
  }
  if (!size_suits_kind(schema, type)) return "has the wrong size for its kind";
  if (type.kind == Kind::enumeration && !is_whole(schema.types[type.element].kind)) {
    return "is an enumeration that is not made of an integer";
  }
  if ((!type.fields.empty() && type.kind != Kind::structure) ||
      (!type.enumerators.empty() && type.kind != Kind::enumeration) ||
      ((type.raw || type.text_offset) && type.kind != Kind::opaque &&
       type.kind != Kind::structure)) {
    return "has parts that its kind cannot have";
  }
  if (type.text_offset && std::uint64_t{*type.text_offset} + sizeof(HeapRange) > type.size) {
    return "has its text outside its record";
  }
  if (type.text_offset && type.raw && *type.text_offset < type.memory_size) {
    return "has its text within its bytes";
  }
  for (const SchemaField& field : type.fields) {
    if (field.type >= known) return "has a field of an unknown type";
    if (std::uint64_t{field.offset} + schema.types[field.type].size > type.size) {
      return "has a field outside its record";
    }
  }
  return form_suits_kind(schema, type) ? nullptr : "has a form that its kind cannot have";
}

// Measures what each type holds in place. A vector ends the walk, which is how a type may hold
// itself.
class NestingCheck {
 public:
  explicit NestingCheck(const Schema& schema)
      : schema_(schema), extents_(schema.types.size()), traits_(schema.types.size()) {}

  const char* fault_of(TypeIndex index, std::uint32_t level = 0) {
    Extent& extent = extents_[index];
    if (extent.progress == Progress::measured) return nullptr;
    if (extent.progress == Progress::open) return "contains itself";
    if (level >= max_type_depth) return too_deep;
    extent.progress = Progress::open;
    if (const char* fault = measure_parts(index, level)) return fault;
    extent.progress = Progress::measured;

    const SchemaType& type = schema_.types[index];
    if (extent.depth > max_type_depth || !ends_in_time(index)) return too_deep;
    if (extent.fields > max_type_fields) return "has more than 65,536 fields";
    if (extent.values > max_values_without_bytes + max_values_per_byte * type.size) {
      return "has far more values than bytes: the limit is 128, and 16 for each byte";
    }
    return overlap_fault(type);
  }

  [[nodiscard]] std::uint64_t fields(TypeIndex index) const { return extents_[index].fields; }
  [[nodiscard]] std::uint64_t values(TypeIndex index) const { return extents_[index].values; }
  std::vector<TypeTraits> take_traits() { return std::move(traits_); }

 private:
  static constexpr const char* too_deep = "is nested more than 64 types deep";
  enum class Progress : std::uint8_t { unseen, open, measured };

  struct Extent {
    Progress progress = Progress::unseen;
    std::uint32_t depth = 1;
    std::uint64_t fields = 1;
    std::uint64_t values = 1;
  };

  const char* measure_parts(TypeIndex index, std::uint32_t level) {
    const SchemaType& type = schema_.types[index];
    traits_[index] = {type.kind == Kind::boolean,
                      type.text_offset || type.kind == Kind::string || is_sequence(type.kind)};
    if (has_element_type(type.kind) && type.kind != Kind::vector) {
      if (const char* fault = fault_of(type.element, level + 1)) return fault;
      add_part(index, type.element, type.kind == Kind::array ? type.count : 0);
      if (type.kind == Kind::enumeration) traits_[index] = traits_[type.element];
    }
    for (const SchemaField& field : type.fields) {
      if (const char* fault = fault_of(field.type, level + 1)) return fault;
      add_part(index, field.type, 1);
      extents_[index].values += field.name.size() / name_bytes_per_value;
    }
    return nullptr;
  }

  void add_part(TypeIndex whole, TypeIndex part, std::uint64_t count_in_record) {
    Extent& extent = extents_[whole];
    extent.depth = std::max(extent.depth, extents_[part].depth + 1);
    extent.fields += extents_[part].fields;
    extent.values += count_in_record * extents_[part].values;
    if (count_in_record == 0) return;
    traits_[whole].has_bools |= traits_[part].has_bools;
    traits_[whole].has_ranges |= traits_[part].has_ranges;
  }

  // Every cycle must pass through a structure: no vector is a vector of itself.
  [[nodiscard]] bool ends_in_time(TypeIndex index) const {
    for (std::uint32_t level = 0; level < max_type_depth; ++level) {
      if (!has_element_type(schema_.types[index].kind)) return true;
      index = schema_.types[index].element;
    }
    return false;
  }

  // Numbers may share bytes, as the members of a union do, but ranges may not. The values of a
  // variant may, since only one is in use.
  [[nodiscard]] const char* overlap_fault(const SchemaType& type) const {
    struct Span {
      std::uint32_t offset;
      std::uint32_t size;
      bool exclusive;
    };
    std::vector<Span> spans;
    if (type.text_offset) spans.push_back({*type.text_offset, sizeof(HeapRange), true});
    for (const SchemaField& field : type.fields) {
      const SchemaType& part = schema_.types[field.type];
      if (type.form == Form::variant) {
        spans.push_back({field.offset, schema_.types[part.element].size, false});
        spans.push_back({field.offset + value::flag_offset(part), 1, true});
      } else {
        spans.push_back({field.offset, part.size, traits_[field.type].has_ranges});
      }
    }
    std::erase_if(spans, [](Span span) { return span.size == 0; });
    std::sort(spans.begin(), spans.end(), [](Span a, Span b) { return a.offset < b.offset; });
    std::uint32_t end = 0;
    std::uint32_t exclusive_end = 0;
    for (const Span& span : spans) {
      if (span.offset < (span.exclusive ? end : exclusive_end)) return "has fields that overlap";
      end = std::max(end, span.offset + span.size);
      if (span.exclusive) exclusive_end = end;
    }
    return nullptr;
  }

  const Schema& schema_;
  std::vector<Extent> extents_;
  std::vector<TypeTraits> traits_;
};

Error type_error(const SchemaType& type, const char* fault) {
  return {"the type \"" + type.name.substr(0, 200) + "\" " + fault};
}

}  // namespace

Result<std::vector<TypeTraits>> check_schema(const Schema& schema) {
  std::size_t members = 0;
  for (const SchemaType& type : schema.types)
    members += type.fields.size() + type.enumerators.size();
  for (const Status& within : {type_limit.check(schema.types.size()), member_limit.check(members),
                               component_limit.check(schema.components.size())}) {
    if (!within) return within.error();
  }
  for (const SchemaType& type : schema.types) {
    if (const char* fault = local_fault(schema, type)) return type_error(type, fault);
  }
  NestingCheck nesting(schema);
  for (TypeIndex index = 0; index < schema.types.size(); ++index) {
    if (const char* fault = nesting.fault_of(index)) return type_error(schema.types[index], fault);
  }
  for (const SchemaType& type : schema.types) {
    if (type.kind == Kind::vector &&
        nesting.values(type.element) >
            max_values_per_byte * heap_stride(schema.types[type.element])) {
      return type_error(
          type, "has elements with far more values than bytes: the limit is 16 for each byte");
    }
  }

  std::uint64_t fields = 0;
  for (const SchemaComponent& component : schema.components) {
    if (component.name.size() > max_name_size || component.origin.size() > max_name_size) {
      return Error{"a component has a name over the limit of 16 KiB"};
    }
    if (component.type >= schema.types.size() || component.role > Role::event ||
        component.storage > Storage::stable) {
      return Error{"the component \"" + component.name + "\" has an unknown type, role or storage"};
    }
    fields += nesting.fields(component.type);
  }
  if (fields > max_schema_fields) return Error{"the components have more than 4,194,304 fields"};
  return nesting.take_traits();
}

}  // namespace vitrine::detail
