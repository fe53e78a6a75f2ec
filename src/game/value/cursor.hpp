// Points at one value, live or stored, and leads to its parts.
#pragma once

#include <vitrine/entity.hpp>

#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>

#include "game/value/conversion.hpp"
#include "game/value/types.hpp"

namespace vitrine::value {

// The object or snapshot must outlive it. The default one is absent, as is the value of a component
// that an entity lacks; only operator bool, child() and at() may be called on that.
template <class Type>
class Cursor {
  static constexpr bool is_stored = std::same_as<Type, StoredType>;

 public:
  using Heap = typename Type::Heap;

  // The elements of an array, a vector or an optional.
  struct Elements {
    Type type;
    Items items;
    Heap heap;
    [[no_unique_address]] typename Type::Scattered scattered{};

    [[nodiscard]] std::size_t size() const { return items.count; }
    [[nodiscard]] bool are_contiguous() const {
      return is_stored || items.first != nullptr || size() == 0;
    }
    // Only if they are.
    [[nodiscard]] detail::Bytes bytes() const { return {items.first, size() * type->size}; }
    Cursor operator[](std::size_t index) const {
      if constexpr (!is_stored) {
        if (items.first == nullptr) return {type, scattered[index]};
      }
      return {type, items.first + index * type->size, heap};
    }
  };

  Cursor() = default;
  Cursor(Type type, const void* record, Heap heap = {})
      : type_(type), record_(static_cast<const std::byte*>(record)), heap_(heap) {}
  Cursor(const Schema& schema, TypeIndex type, const std::byte* record, Heap heap)
    requires is_stored
      : Cursor({schema, type}, record, heap) {}

  explicit operator bool() const { return static_cast<bool>(type_); }
  [[nodiscard]] Type typed() const { return type_; }
  [[nodiscard]] const auto& type() const { return *type_; }
  [[nodiscard]] Kind kind() const { return type_->kind; }
  [[nodiscard]] const std::byte* record() const { return record_; }
  [[nodiscard]] Heap heap() const { return heap_; }

  // NaN unless is_numeric(kind()).
  [[nodiscard]] Number number() const {
    if (!is_numeric(kind())) return Number(std::numeric_limits<double>::quiet_NaN());
    const bool is_short_address = kind() == Kind::pointer && type_->size == 4;
    return load_number(is_short_address ? Kind::uint32 : number_kind(type_), record_);
  }
  // None unless kind() is entity.
  [[nodiscard]] Entity entity() const {
    return kind() == Kind::entity ? detail::load_bytes<Entity>(record_) : Entity{};
  }
  // The bytes of a string or a char; or else, of a stored value, its type's own text if it has one.
  [[nodiscard]] std::optional<std::string_view> text() const {
    if (kind() == Kind::character) return as_text({record_, 1});
    if (kind() == Kind::string) return as_text(type_.items(record_, heap_));
    if constexpr (is_stored) {
      if (type_->text_offset) return as_text(Type::range_at(record_ + *type_->text_offset, heap_));
    }
    return std::nullopt;
  }

  [[nodiscard]] Cursor field(const typename Type::Field& member) const {
    return {type_.of(member), record_ + member.offset, heap_};
  }
  [[nodiscard]] Elements elements() const {
    Elements all{type_.element(), type_.items(record_, heap_), heap_};
    if constexpr (!is_stored) {
      if (!all.are_contiguous()) all.scattered = {*type_, record_, all.size()};
    }
    return all;
  }
  // Of a string, an array, a vector or an optional.
  [[nodiscard]] std::size_t length() const { return type_.items(record_, heap_).count; }

  // The children are the fields of a structure, or the elements.
  [[nodiscard]] std::uint32_t child_count() const {
    return static_cast<std::uint32_t>(has_elements(kind()) ? length() : type_->fields.size());
  }
  // Absent past the end.
  [[nodiscard]] Cursor child(std::size_t index) const {
    if (!*this || index >= child_count()) return {};
    return has_elements(kind()) ? elements()[index] : field(type_->fields[index]);
  }
  [[nodiscard]] Cursor at(std::span<const std::uint32_t> steps) const {
    Cursor part = *this;
    for (const std::uint32_t step : steps) part = part.child(step);
    return part;
  }
  template <class Visit>
  void for_each_child(Visit&& visit) const {
    for (const auto& member : type_->fields) visit(field(member));
    if (!has_elements(kind())) return;
    const Elements all = elements();
    for (std::size_t index = 0; index < all.size(); ++index) visit(all[index]);
  }
  // Calls visit for each value within this one, or for itself, that has the kind.
  template <class Visit>
  void for_each_of(Kind wanted, Visit&& visit) const {
    if (kind() == wanted) return visit(*this);
    for_each_child([&](Cursor part) { part.for_each_of(wanted, visit); });
  }

  // Of a stored value.
  [[nodiscard]] const Schema& schema() const { return type_.schema(); }
  [[nodiscard]] TypeIndex type_index() const { return type_.index(); }
  // The bytes of the object, for a type with members that are not among its fields.
  [[nodiscard]] detail::Bytes raw() const { return {record_, type_->raw ? type_->memory_size : 0}; }
  // Which object a shared pointer leads to, or 0. With no elements, its value is stored elsewhere.
  [[nodiscard]] std::uint64_t identity() const
    requires is_stored
  {
    return type_->form == Form::shared ? detail::load_bytes<SharedRecord>(record_).identity : 0;
  }

  // Of a live value that the caller may write to.
  [[nodiscard]] void* object() const { return const_cast<std::byte*>(record_); }
  // False if the elements cannot be made or moved. Sets, maps and variants need containers.hpp.
  [[nodiscard]] bool resize(std::size_t count) const {
    if (type_->operations.resize == nullptr || (type_->operations.find != nullptr && count != 0))
      return false;
    type_->operations.resize(*type_, object(), count);
    return true;
  }
  // The same, and all of its elements are new.
  [[nodiscard]] bool renew(std::size_t count) const {
    return resize(0) && (count == 0 || resize(count));
  }

 private:
  static std::string_view as_text(Items items) {
    return {reinterpret_cast<const char*>(items.first), items.count};
  }

  Type type_;
  const std::byte* record_ = nullptr;
  [[no_unique_address]] Heap heap_;
};

using Live = Cursor<LiveType>;
using Stored = Cursor<StoredType>;

}  // namespace vitrine::value
