#include "game/probe/field_path.hpp"

#include "game/probe/conversion.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace vitrine::probing {
namespace {

constexpr std::size_t max_vector_length = 1 << 20;
constexpr std::size_t max_vector_bytes = 64 << 20;
// Or edits could nest a type in itself until its destructor overflows the stack.
constexpr std::size_t max_path_hops = 64;

std::string in_quotes(std::string_view text) {
  return "'" + std::string(text.substr(0, 200)) + "'";
}

}  // namespace

Result<FieldPath> FieldPath::find(const TypeInfo& component, std::string_view path) {
  FieldPath found;
  found.type_ = &component;
  for (bool first = true; !path.empty(); first = false) {
    Status status;
    if (path.front() == '[') {
      const std::size_t close = path.find(']');
      if (close == path.npos) return Error{"a [ is not closed"};
      status = found.enter_element(path.substr(1, close - 1));
      path.remove_prefix(close + 1);
    } else {
      if (!first && path.front() != '.') return Error{"a . or [ must follow a ]"};
      if (!first) path.remove_prefix(1);
      const std::string_view name = path.substr(0, path.find_first_of(".["));
      status = found.enter_field(name);
      path.remove_prefix(name.size());
    }
    if (!status) return status.error();
  }

  const TypeInfo& type = *found.type_;
  if (type.kind == Kind::structure || type.kind == Kind::array) {
    return Error{"it is several values; set one of them"};
  }
  if (type.kind == Kind::opaque || type.kind == Kind::pointer ||
      (found.is_length() && !type.operations.resize)) {
    return Error{"a value of type " + std::string(type.name) + " cannot be edited"};
  }
  return found;
}

Status FieldPath::enter_field(std::string_view name) {
  const auto field = std::find_if(type_->fields.begin(), type_->fields.end(),
                                  [&](const FieldInfo& known) { return known.name == name; });
  if (field == type_->fields.end()) {
    return Error{std::string(type_->name) + " has no field " + in_quotes(name)};
  }
  if (field->hints.read_only) return Error{"it is read-only"};
  offset_ += field->offset;
  type_ = field->type;
  min_ = field->hints.min;
  max_ = field->hints.max;
  return {};
}

Status FieldPath::enter_element(std::string_view digits) {
  std::size_t index = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, index);
  if (error != std::errc{} || stop != end) return Error{in_quotes(digits) + " is not an index"};
  if (is_length()) {
    if (hops_.size() == max_path_hops) {
      return Error{"a path leads through at most " + std::to_string(max_path_hops) +
                   " vectors and optionals"};
    }
    hops_.push_back({offset_, type_, index});
    offset_ = 0;
  } else if (type_->kind != Kind::array) {
    return Error{std::string(type_->name) + " has no elements"};
  } else if (index >= type_->count) {
    return Error{"the array has only " + std::to_string(type_->count) + " elements"};
  } else {
    offset_ += index * type_->element->size;
  }
  type_ = type_->element;
  return {};
}

bool FieldPath::is_length() const {
  return type_->kind == Kind::vector || type_->kind == Kind::optional;
}

Result<std::uint64_t> FieldPath::to_bits(const wire::FieldValue& value) const {
  if (!is_length()) {
    Result<std::uint64_t> bits = bits_of(value, *type_);
    if (!bits) return bits;
    if (Status status = check_hints(value); !status) return status.error();
    return bits;
  }
  const std::size_t element_size = std::max<std::size_t>(type_->element->size, 1);
  const std::size_t longest = std::min(max_vector_length, max_vector_bytes / element_size);
  return whole_number(value, 0, type_->kind == Kind::optional ? 1 : longest);
}

Status FieldPath::check_hints(const wire::FieldValue& value) const {
  const FieldHints none;
  const std::optional<double> number = as_number(value);
  if (!number || (min_ == none.min && max_ == none.max)) return {};
  // The float nearest to a bound such as 0.1 is within it.
  const auto rounded = [&](double x) {
    return type_->kind == Kind::float32 ? nearest_float(x) : x;
  };
  if (rounded(*number) >= rounded(min_) && rounded(*number) <= rounded(max_)) return {};
  return out_of_range(value, min_, max_);
}

Status FieldPath::convert(const wire::FieldValue& value, FieldValues& out) const {
  if (type_->kind == Kind::string) {
    const auto* text = std::get_if<std::string>(&value);
    if (!text) return Error{"it takes text"};
    out.texts.push_back(*text);
    return {};
  }
  const Result<std::uint64_t> bits = to_bits(value);
  if (!bits) return bits.error();
  out.numbers.push_back(*bits);
  return {};
}

void* FieldPath::locate(void* component) const {
  auto* place = static_cast<std::byte*>(component);
  for (const Hop& hop : hops_) {
    const TypeInfo& container = *hop.container;
    place += hop.offset;
    if (hop.index >= container.operations.size(container, place)) return nullptr;
    place = static_cast<std::byte*>(container.operations.data(container, place)) +
            hop.index * container.element->size;
  }
  return place + offset_;
}

void FieldPath::read(const void* field, FieldValues& out) const {
  if (type_->kind == Kind::string) {
    out.texts.push_back(*static_cast<const std::string*>(field));
  } else if (is_length()) {
    out.numbers.push_back(type_->operations.size(*type_, field));
  } else {
    std::memcpy(&out.numbers.emplace_back(), field, std::min(type_->size, sizeof(std::uint64_t)));
  }
}

void FieldPath::write(void* field, const FieldValues& values, std::size_t index) const {
  if (type_->kind == Kind::string) {
    *static_cast<std::string*>(field) = values.texts[index];
  } else if (is_length()) {
    type_->operations.resize(*type_, field, static_cast<std::size_t>(values.numbers[index]));
  } else {
    std::memcpy(field, &values.numbers[index], std::min(type_->size, sizeof(std::uint64_t)));
  }
}

}  // namespace vitrine::probing
