#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include "base/text/decimal.hpp"
#include "base/text/text.hpp"
#include "game/reflect/enumerators.hpp"
#include "game/snapshot/stored_number.hpp"
#include "project/document/fields.hpp"

namespace vitrine::document {
namespace {

template <class T>
bool read_whole(std::string_view text, T& number, auto... base) {
  const auto read = text::from_chars(text.data(), text.data() + text.size(), number, base...);
  return read.ec == std::errc{} && read.ptr == text.data() + text.size();
}

template <class T>
bool read_real(std::string_view text, T& number) {
  if (read_whole(text, number)) return true;
  if (text.starts_with('+')) text.remove_prefix(1);
  if (read_whole(text, number)) return true;
  return text.ends_with('f') && read_whole(text.substr(0, text.size() - 1), number);
}

bool read_integer(std::string_view text, Kind kind, std::byte* target) {
  using detail::StoredNumber;
  if (text.starts_with('+')) text.remove_prefix(1);
  std::uint64_t positive = 0;
  if (read_whole(text, positive) ||
      (text.starts_with("0x") && read_whole(text.substr(2), positive, 16))) {
    return StoredNumber::from_bits(Kind::uint64, positive).write(kind, target);
  }
  if (std::int64_t negative = 0; read_whole(text, negative))
    return StoredNumber::from_bits(Kind::int64, static_cast<std::uint64_t>(negative))
        .write(kind, target);
  double real = 0;
  return read_real(text, real) && std::abs(real) <= 0x1p53 &&
         StoredNumber::read(Kind::float64, reinterpret_cast<std::byte*>(&real)).write(kind, target);
}

const FieldInfo* field_named(const TypeInfo& type, std::string_view name) {
  for (const FieldInfo& field : type.fields) {
    if (field.name == name) return &field;
  }
  for (const FieldInfo& field : type.fields) {
    if (field.hints.renamed_from == name && !name.empty()) return &field;
  }
  return nullptr;
}

bool is_container(const TypeInfo& type) {
  return type.kind == Kind::vector || type.kind == Kind::optional;
}

std::size_t element_count(const TypeInfo& type, void* object) {
  return type.kind == Kind::array ? type.count : type.operations.size(type, object);
}

std::byte* element_at(const TypeInfo& type, void* object, std::size_t index) {
  void* first = type.kind == Kind::array ? object : type.operations.data(type, object);
  return static_cast<std::byte*>(first) + index * type.element->size;
}

// The items of a value in brackets, one at a time.
class Items {
 public:
  explicit Items(std::string_view value) : rest_(value.substr(1, value.size() - 2)) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  std::string_view next() {
    const std::string_view item = rest_.substr(0, value_length(rest_));
    rest_.remove_prefix(std::min(item.size() + 2, rest_.size()));
    return item;
  }
  [[nodiscard]] std::size_t count() const {
    std::size_t count = 0;
    for (Items rest = *this; !rest.done(); rest.next()) ++count;
    return count;
  }

 private:
  std::string_view rest_;
};

class FieldReader {
 public:
  explicit FieldReader(FieldContext& context) : context_(context) {}

  FieldOutcome outcome;

  // With `fill`, an empty optional on the way gets a value.
  std::byte* follow(const TypeInfo*& type, void* start, std::string_view path, bool fill) {
    auto* object = static_cast<std::byte*>(start);
    if (path.starts_with('.')) return unknown("a field's name cannot start with a point"), nullptr;
    if (type->kind != Kind::structure && !path.empty()) {
      if (!covers(whole_value, path)) return unknown("it has one field, called value"), nullptr;
      path.remove_prefix(whole_value.size());
    }
    while (!path.empty() && object != nullptr) {
      if (type->kind == Kind::optional) {
        if (element_count(*type, object) == 0 && !(fill && resize(*type, object, 1)))
          return nullptr;
        object = element_at(*type, object, 0);
        type = type->element;
        if (path.starts_with("[0]")) path.remove_prefix(3);
      } else if (path[0] == '[') {
        object = step_to_element(type, object, path);
      } else {
        if (path[0] == '.') path.remove_prefix(1);
        const auto is_mark = [](char byte) { return byte == '.' || byte == '['; };
        const std::string_view name{path.begin(), std::find_if(path.begin(), path.end(), is_mark)};
        const FieldInfo* field = require_field(*type, name);
        if (field == nullptr) return nullptr;
        path.remove_prefix(name.size());
        object += field->offset;
        type = field->type;
      }
    }
    return object;
  }

  bool read(const TypeInfo& type, std::byte* object, std::string_view value) {
    if (value.empty()) return wrong("the value is missing");
    switch (type.kind) {
      case Kind::float32:
        return read_float<float>(object, value);
      case Kind::float64:
        return read_float<double>(object, value);
      case Kind::boolean:
        return read_boolean(object, value);
      case Kind::character:
        if (std::string text; unquote(value, text) && text.size() == 1)
          return *object = static_cast<std::byte>(text[0]), true;
        return read_integer(value, type.kind, object) || expected("one character in quotes", value);
      case Kind::enumeration:
        return read_enumerator(type, object, value);
      case Kind::entity:
        return read_entity(object, value);
      case Kind::string:
        return unquote(value, *reinterpret_cast<std::string*>(object)) ||
               expected("text in quotes", value);
      case Kind::structure:
        return read_structure(type, object, value);
      case Kind::array:
      case Kind::vector:
        return read_list(type, object, value);
      case Kind::optional:
        if (!resize(type, object, 0)) return false;
        return value == "none" ||
               (resize(type, object, 1) && read(*type.element, element_at(type, object, 0), value));
      case Kind::opaque:
      case Kind::pointer:
        return unknown("a " + std::string(type.name) + " cannot be read from text");
      default:
        return read_integer(value, type.kind, object) ||
               expected("a whole number that fits " + std::string(type.name), value);
    }
  }

 private:
  bool wrong(std::string message) {
    outcome = {FieldOutcome::Verdict::wrong, std::move(message)};
    return false;
  }
  bool unknown(std::string message) {
    outcome = {FieldOutcome::Verdict::unknown, std::move(message)};
    return true;
  }
  bool expected(const std::string& what, std::string_view value, const std::string& advice = {}) {
    std::string found(value);
    text::shorten(found, 40);
    return wrong("expected " + what + ", but found " + found + advice);
  }

  static bool unquote(std::string_view value, std::string& text) {
    if (value.size() < 2 || value[0] != '"') return false;
    if (value.find('\\') == value.npos) return text = value.substr(1, value.size() - 2), true;
    Result<std::string> read = text::take_quoted(value);
    if (read) text = std::move(*read);
    return static_cast<bool>(read);
  }

  const FieldInfo* require_field(const TypeInfo& type, std::string_view name) {
    if (const FieldInfo* field = field_named(type, name)) return field;
    std::vector<std::string> names;
    for (const FieldInfo& field : type.fields) names.emplace_back(field.name);
    unknown(std::string(type.name) + " has no field " + std::string(name) +
            suggestion(name, names));
    return nullptr;
  }

  std::byte* step_to_element(const TypeInfo*& type, std::byte* object, std::string_view& path) {
    const std::size_t closing = path.find(']');
    std::size_t index = 0;
    if (closing == path.npos || !read_whole(path.substr(1, closing - 1), index))
      return wrong("expected an index, such as [0]"), nullptr;
    if (type->kind != Kind::array && !is_container(*type))
      return wrong(std::string(type->name) + " is not a list"), nullptr;
    if (const std::size_t count = element_count(*type, object); index >= count)
      return wrong("the list has only " + std::to_string(count) + " items"), nullptr;
    path.remove_prefix(closing + 1);
    object = element_at(*type, object, index);
    type = type->element;
    return object;
  }

  bool resize(const TypeInfo& type, std::byte* object, std::size_t count) {
    if (type.operations.resize == nullptr)
      return wrong(std::string(type.element->name) + " has no default value to start from");
    type.operations.resize(type, object, count);
    return true;
  }

  template <class T>
  bool read_float(std::byte* object, std::string_view value) {
    T number = 0;
    if (!read_real(value, number)) {
      // What is too small for a float rounds to zero, as it does in C++.
      double wide = 0;
      if (!read_real(value, wide)) return expected("a number", value);
      if (std::abs(wide) > 1) return expected("a number that fits a float", value);
      number = static_cast<T>(wide);
    }
    std::memcpy(object, &number, sizeof number);
    return true;
  }

  bool read_boolean(std::byte* object, std::string_view value) {
    const std::string word = text::lower_case(value);
    const bool truth = word == "true" || word == "1";
    if (!truth && word != "false" && word != "0") return expected("true or false", value);
    std::memcpy(object, &truth, sizeof truth);
    return true;
  }

  bool read_entity(std::byte* object, std::string_view value) {
    if (value != "none" && value[0] != '@') return expected("@ and an object's id, or none", value);
    const Entity entity = value[0] == '@' ? context_.entity_for(value.substr(1)) : Entity{};
    std::memcpy(object, &entity, sizeof entity);
    return true;
  }

  bool read_enumerator(const TypeInfo& type, std::byte* object, std::string_view value) {
    std::string name(value);
    unquote(value, name);
    const Kind integer = type.element->kind;
    if (const std::optional<std::uint64_t> bits = reflect::value_named(type.enumerators, name))
      return detail::StoredNumber::from_bits(integer, *bits).write(integer, object);
    if (read_integer(value, integer, object)) return true;
    std::vector<std::string> names;
    for (const EnumeratorInfo& enumerator : type.enumerators) names.emplace_back(enumerator.name);
    std::string all = text::join(names, ", ");
    text::shorten(all, 200);
    const std::string advice = suggestion(name, names);
    return expected("one of " + all, value,
                    advice.empty() ? reflect::hidden_name_advice(type, name) : advice);
  }

  static bool is_color(const TypeInfo& type) {
    const auto fields = type.fields;
    return (fields.size() == 3 || fields.size() == 4) && fields[0].name == "r" &&
           fields[1].name == "g" && fields[2].name == "b";
  }

  // "#ff8000" or "#ff800080"
  bool read_color(const TypeInfo& type, std::byte* object, std::string_view value) {
    const std::string_view digits = value.substr(2, value.size() - 3);
    std::uint32_t bits = 0;
    if ((digits.size() != 6 && digits.size() != 8) || !read_whole(digits, bits, 16))
      return expected("a colour such as \"#ff8000\"", value);
    if (digits.size() == 6) bits = bits << 8 | 0xFF;
    for (const FieldInfo& field : type.fields) {
      const bool real = field.type->kind == Kind::float32 || field.type->kind == Kind::float64;
      const std::string channel = number_text(static_cast<double>(bits >> 24) / (real ? 255 : 1));
      if (!read(*field.type, object + field.offset, channel)) return false;
      bits <<= 8;
    }
    return true;
  }

  bool read_structure(const TypeInfo& type, std::byte* object, std::string_view value) {
    if (value[0] == '{') {
      for (Items items(value); !items.done();) {
        const std::string_view item = items.next();
        const std::string_view name = item.substr(0, item.find(' '));
        const FieldInfo* field = require_field(type, name);
        if (field != nullptr &&
            !read(*field->type, object + field->offset, item.substr(name.size() + 3))) {
          outcome.message.insert(0, std::string(name) + ": ");
          return false;
        }
      }
      return true;
    }
    if (value.starts_with("\"#") && is_color(type)) return read_color(type, object, value);
    if (value[0] == '(' || value[0] == '[') {
      Items items(value);
      for (const FieldInfo& field : type.fields) {
        if (items.done()) break;
        if (!read(*field.type, object + field.offset, items.next())) return false;
      }
      if (items.done()) return true;
    }
    std::vector<std::string> names;
    for (const FieldInfo& field : type.fields) names.emplace_back(field.name);
    return expected("(" + text::join(names, ", ") + ")", value);
  }

  bool read_list(const TypeInfo& type, std::byte* object, std::string_view value) {
    if (value[0] != '[' && value[0] != '(') return expected("a list in [ ]", value);
    Items items(value);
    const std::size_t count = items.count();
    if (type.kind == Kind::array && count > type.count) {
      return wrong("it has room for " + std::to_string(type.count) + " items, and not for " +
                   std::to_string(count));
    }
    if (type.kind == Kind::vector && !(resize(type, object, 0) && resize(type, object, count)))
      return false;
    for (std::size_t i = 0; i < count; ++i) {
      if (read(*type.element, element_at(type, object, i), items.next())) continue;
      outcome.message.insert(0, "[" + std::to_string(i) + "]: ");
      return false;
    }
    return true;
  }

  FieldContext& context_;
};

}  // namespace

FieldOutcome read_field(const TypeInfo& type, void* object, std::string_view path,
                        std::string_view value, FieldContext& context) {
  FieldReader reader(context);
  const TypeInfo* field_type = &type;
  if (std::byte* field = reader.follow(field_type, object, path, true))
    reader.read(*field_type, field, value);
  return std::move(reader.outcome);
}

void* find_field(const TypeInfo*& type, void* object, std::string_view path) {
  FieldContext none;
  return FieldReader(none).follow(type, object, path, false);
}

std::string_view first_field(const TypeInfo& type, std::string_view path) {
  if (type.kind != Kind::structure) return covers(whole_value, path) ? whole_value : "";
  const FieldInfo* field = field_named(type, path.substr(0, path.find_first_of(".[")));
  return field != nullptr ? field->name : "";
}

bool read_number(std::string_view text, double& number) { return read_real(text, number); }

std::size_t value_length(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (byte == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) {
        if (text[at] == '\\') ++at;
      }
    } else if (byte == '(' || byte == '[' || byte == '{') {
      ++depth;
    } else if (byte == ')' || byte == ']' || byte == '}' ? --depth < 0
                                                         : byte == ',' && depth == 0) {
      return at;
    }
  }
  return text.size();
}

std::string suggestion(std::string_view name, const std::vector<std::string>& names) {
  const std::optional<std::size_t> nearest = text::nearest_name(name, names);
  return nearest ? "; did you mean " + names[*nearest] + "?" : "";
}

}  // namespace vitrine::document
