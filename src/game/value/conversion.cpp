#include "game/value/conversion.hpp"

#include <limits>

#include "game/value/enumerators.hpp"

namespace vitrine::value {

NumberLimits limits_of(Kind number) {
  if (number == Kind::boolean) return {Number(0), Number(1)};
  if (number == Kind::character) return {Number(-128), Number(255)};
  return with_number_type(number, [](auto zero) {
    using Limits = std::numeric_limits<decltype(zero)>;
    return NumberLimits{Number(Limits::lowest()), Number(Limits::max())};
  });
}

std::optional<Number> number_in(const Scalar& value) {
  return std::visit(
      []<class T>(const T& held) -> std::optional<Number> {
        if constexpr (std::is_arithmetic_v<T>) return Number(held);
        return std::nullopt;
      },
      value);
}

Scalar scalar_of(Number number) {
  if (!number.is_integer()) return number.to_double();
  return number < Number() ? Scalar(static_cast<std::int64_t>(number.bits()))
                           : Scalar(number.bits());
}

template <class Type>
bool store_scalar(Type type, const Scalar& value, void* target) {
  if (type->kind == Kind::entity) {
    const auto* entity = std::get_if<Entity>(&value);
    if (entity != nullptr) detail::store_bytes(target, *entity);
    return entity != nullptr;
  }
  std::optional<Number> number = number_in(value);
  if (const auto* text = std::get_if<std::string>(&value)) {
    const bool is_letter = type->kind == Kind::character && text->size() == 1;
    number = is_letter ? Number(text->front()) : number_named(type, *text);
  }
  return number && store_number(number_kind(type), *number, target);
}

template <class Type>
std::string what_it_takes(Type type) {
  const Kind kind = number_kind(type);
  if (kind == Kind::entity) return "an entity";
  if (is_floating(kind)) return kind == Kind::float32 ? "a number that fits a float" : "a number";
  if (type->kind == Kind::boolean) return "true or false";
  std::string others = type->kind == Kind::character ? "one byte of text, " : "";
  for (const auto& one : type->enumerators) {
    if (others.size() > 200) {
      others += "…, ";
      break;
    }
    others.append(others.empty() ? "one of " : "").append(one.name).append(", ");
  }
  const auto [min, max] = limits_of(kind);
  return others + (others.empty() ? "" : "or ") + "a whole number from " + number_text(min) +
         " to " + number_text(max);
}

Status check_range(Kind kind, Number number, double min, double max) {
  if (min == FieldHints{}.min && max == FieldHints{}.max) return {};
  // The float nearest to a bound such as 0.1 is within it.
  const auto as_stored = [&](Number exact) {
    const std::optional<float> nearest = exact.to<float>();
    return kind == Kind::float32 && nearest ? Number(*nearest) : exact;
  };
  if (as_stored(number) >= as_stored(Number(min)) && as_stored(number) <= as_stored(Number(max)))
    return {};
  return Error{number_text(number) + " is outside its range, " + number_text(min) + " to " +
               number_text(max)};
}

template bool store_scalar(LiveType, const Scalar&, void*);
template bool store_scalar(StoredType, const Scalar&, void*);
template std::string what_it_takes(LiveType);
template std::string what_it_takes(StoredType);

}  // namespace vitrine::value
