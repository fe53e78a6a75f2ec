#include "game/value/field_path.hpp"

#include <algorithm>
#include <cstring>

namespace vitrine::value {
namespace {

constexpr std::size_t max_vector_length = 1 << 20;
constexpr std::size_t max_vector_bytes = 64 << 20;
// Or edits could nest a type in itself until its destructor overflows the stack.
constexpr std::size_t max_path_hops = 64;

Error is_not(const Scalar& value, const std::string& wanted) {
  const std::optional<Number> number = number_in(value);
  const auto* text = std::get_if<std::string>(&value);
  const std::string given = number ? number_text(*number)
                            : text ? "'" + text->substr(0, 80) + "'"
                                   : to_string(*std::get_if<Entity>(&value));
  return {given + " is not " + wanted};
}

}  // namespace

Result<FieldPath> FieldPath::find(const TypeInfo& component, std::string_view text, Use use) {
  LivePath path(component);
  if (Status found = path.follow(text); !found) return found.error();
  path.enter_proxy();
  const TypeInfo& type = *path.type();
  const bool is_read_only = path.is_read_only() || (type.read_only && type.kind == Kind::vector);
  if ((use == Use::write && is_read_only) || (path.is_size() && type.kind == Kind::string))
    return Error{"it is read-only"};
  if (use == Use::write &&
      (path.enters_unguarded_key() || (is_keyed(type.form) && !places_by_key(type))))
    return Error{"only a program that has the type " + std::string(component.name) +
                 " can change its keys"};
  if (path.hop_count() > max_path_hops) {
    return Error{"a path leads through at most " + std::to_string(max_path_hops) +
                 " vectors and optionals"};
  }
  if (type.kind == Kind::structure || type.kind == Kind::array || !path.is_one_value())
    return Error{"it is several values; name one of them"};
  if (!is_scalar(type.kind) && type.kind != Kind::string && type.operations.resize == nullptr)
    return Error{"a value of type " + std::string(type.name) + " cannot be edited"};
  return FieldPath(std::move(path));
}

Result<std::size_t> length_for(const TypeInfo& sequence, const Scalar& value) {
  const std::size_t element_size = std::max<std::size_t>(sequence.element->size, 1);
  const std::size_t longest =
      sequence.kind == Kind::optional
          ? 1
          : std::min({room_in(sequence), max_vector_length, max_vector_bytes / element_size});
  const std::optional<std::size_t> length = number_in(value).value_or(Number(-1)).to<std::size_t>();
  if (length && *length <= longest) return *length;
  return is_not(value, "a length from 0 to " + std::to_string(longest));
}

Status FieldPath::convert(const Scalar& value, FieldValues& out) const {
  if (type().kind == Kind::string) {
    const auto* text = std::get_if<std::string>(&value);
    if (text == nullptr) return is_not(value, "text");
    out.texts.push_back(*text);
    return {};
  }
  if (is_length()) {
    const Result<std::size_t> length = length_for(type(), value);
    if (!length) return length.error();
    out.numbers.push_back(*length);
    return {};
  }
  std::uint64_t bits = 0;
  if (!store_scalar(path_.type(), value, &bits)) return is_not(value, what_it_takes(path_.type()));
  if (const std::optional<Number> number = number_in(value); number && path_.field() != nullptr) {
    const FieldHints& hints = path_.field()->hints;
    if (Status within = check_range(type().kind, *number, hints.min, hints.max); !within)
      return within;
  }
  out.numbers.push_back(bits);
  return {};
}

bool FieldPath::read(const void* component, FieldValues& out) const {
  return visit(component, [&](Live field) {
    if (type().kind == Kind::string) {
      out.texts.emplace_back(*field.text());
    } else if (is_length()) {
      out.numbers.push_back(field.length());
    } else {
      std::memcpy(&out.numbers.emplace_back(), field.record(), type().size);
    }
  });
}

Status FieldPath::write(void* component, const FieldValues& values, std::size_t index) const {
  const auto set = [&values, index](Live field) -> Status {
    if (is_sequence(field.kind()))
      return set_length(field, static_cast<std::size_t>(values.numbers[index]));
    if (field.kind() == Kind::string) {
      *static_cast<std::string*>(field.object()) = values.texts[index];
    } else {
      std::memcpy(field.object(), &values.numbers[index], field.type().size);
    }
    return {};
  };
  return path_.change(component, set);
}

}  // namespace vitrine::value
