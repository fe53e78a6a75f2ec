// A value is either live, an object in the game that a TypeInfo describes, or stored, a record in a
// snapshot that a Schema describes. These two views hide the difference, so that the cursor, paths,
// conversions and migration are each written once.
#pragma once

#include <vitrine/schema.hpp>
#include <vitrine/type_info.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/lists.hpp"
#include "game/reflect/kinds.hpp"

namespace vitrine::value {

// Where the characters of a string lie, or the elements of an array, a vector or an optional.
struct Items {
  const std::byte* first = nullptr;  // Null too for a live container that is not contiguous.
  std::size_t count = 0;
};

// Of the `count` elements of a container that is not contiguous. An unordered one's come in the
// order of their values, so that equal containers look and hash alike.
void append_addresses(const TypeInfo& type, const void* container, std::size_t count,
                      std::vector<void*>& out);

class LiveType {
 public:
  using Field = FieldInfo;
  struct Heap {};  // An object finds its own.

  // Leads to the elements of a container that is not contiguous.
  class Scattered {
   public:
    Scattered() = default;
    Scattered(const TypeInfo& type, const void* container, std::size_t count)
        : type_(&type), container_(container) {
      if (type.operations.element == nullptr) append_addresses(type, container, count, addresses_);
    }
    const void* operator[](std::size_t index) const {
      return addresses_.empty() ? type_->operations.element(*type_, container_, index)
                                : addresses_[index];
    }

   private:
    const TypeInfo* type_ = nullptr;
    const void* container_ = nullptr;
    std::vector<void*> addresses_;
  };

  LiveType() = default;
  LiveType(const TypeInfo& type) : type_(&type) {}

  explicit operator bool() const { return type_ != nullptr; }
  const TypeInfo* operator->() const { return type_; }
  const TypeInfo& operator*() const { return *type_; }
  [[nodiscard]] LiveType element() const { return *type_->element; }
  [[nodiscard]] static LiveType of(const FieldInfo& field) { return *field.type; }
  [[nodiscard]] static const FieldHints& hints(const FieldInfo& field) { return field.hints; }

  [[nodiscard]] Items items(const std::byte* object, Heap) const {
    const TypeInfo& type = *type_;
    if (type.kind == Kind::array) return {object, type.count};
    if (type.kind == Kind::string) {
      const auto& text = *reinterpret_cast<const std::string*>(object);
      return {reinterpret_cast<const std::byte*>(text.data()), text.size()};
    }
    const std::size_t count = type.operations.size(type, object);
    if (count == 0 || type.operations.data == nullptr) return {nullptr, count};
    return {static_cast<const std::byte*>(type.operations.data(type, object)), count};
  }

 private:
  const TypeInfo* type_ = nullptr;
};

// A stored alternative of a variant starts with its value, and ends with a byte that is 1 if it has
// one.
[[nodiscard]] inline std::uint32_t flag_offset(const SchemaType& alternative) {
  return alternative.size - 1;
}

class StoredType {
 public:
  using Field = SchemaField;
  using Heap = detail::Bytes;
  struct Scattered {};  // Records are always contiguous.

  StoredType() = default;
  StoredType(const Schema& schema, TypeIndex index)
      : schema_(&schema), type_(&schema.types[index]) {}

  explicit operator bool() const { return type_ != nullptr; }
  const SchemaType* operator->() const { return type_; }
  const SchemaType& operator*() const { return *type_; }
  [[nodiscard]] StoredType element() const { return {*schema_, type_->element}; }
  [[nodiscard]] StoredType of(const SchemaField& field) const { return {*schema_, field.type}; }
  [[nodiscard]] static const SchemaField& hints(const SchemaField& field) { return field; }

  [[nodiscard]] Items items(const std::byte* record, Heap heap) const {
    if (type_->form == Form::alternative)
      return {record, std::to_integer<std::size_t>(record[flag_offset(*type_)])};
    return type_->kind == Kind::array ? Items{record, type_->count} : range_at(record, heap);
  }
  [[nodiscard]] static Items range_at(const std::byte* record, Heap heap) {
    const auto range = detail::load_bytes<HeapRange>(record);
    return {heap.data() + range.offset, range.count};
  }

  [[nodiscard]] const Schema& schema() const { return *schema_; }
  [[nodiscard]] TypeIndex index() const {
    return static_cast<TypeIndex>(type_ - schema_->types.data());
  }

 private:
  const Schema* schema_ = nullptr;
  const SchemaType* type_ = nullptr;
};

// The kind in which a number is stored: for an enum, that of its integer.
template <class Type>
[[nodiscard]] Kind number_kind(Type type) {
  return type->kind == Kind::enumeration ? type.element()->kind : type->kind;
}

// These two take the fields or the enumerators of either sort of type. Null if there is none.
template <class Members>
[[nodiscard]] auto* find_named(const Members& members, std::string_view name) {
  return first_where(members, [&](const auto& member) { return member.name == name; });
}

template <class Members>
[[nodiscard]] std::vector<std::string> names_of(const Members& members) {
  return mapped<std::string>(members, [](const auto& member) { return member.name; });
}

// Whether test(Type) passes for the type, or for any that it is made of. It does not look into a
// type for which enters(Type) fails.
template <class Type, class Test, class Enters>
[[nodiscard]] bool holds(Type root, Test test, Enters enters) {
  std::vector<Type> found{root};
  const auto add = [&](Type type) {
    const auto same = [&](Type known) { return &*known == &*type; };
    if (std::none_of(found.begin(), found.end(), same)) found.push_back(type);
  };
  for (std::size_t next = 0; next < found.size(); ++next) {  // NOLINT(modernize-loop-convert)
    const Type type = found[next];
    if (test(type)) return true;
    if (!enters(type)) continue;
    if (has_elements(type->kind)) add(type.element());
    for (const auto& field : type->fields) add(type.of(field));
    if constexpr (std::same_as<Type, LiveType>) {
      if (type->proxy != nullptr) add(*type->proxy);
    }
  }
  return false;
}

template <class Type, class Test>
[[nodiscard]] bool holds(Type root, Test test) {
  return holds(root, test, [](Type) { return true; });
}

}  // namespace vitrine::value
