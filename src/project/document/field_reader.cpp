#include <algorithm>
#include <charconv>

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "game/value/enumerators.hpp"
#include "game/value/path.hpp"
#include "project/document/fields.hpp"

namespace vitrine::document {
namespace {

using value::Live;

class FieldReader {
 public:
  explicit FieldReader(FieldContext& context) : context_(context) {}

  FieldOutcome outcome;

  // Files name one value at a time, and a component that is no structure has one field.
  bool follow(value::LivePath& path, std::string_view text) {
    if (path.type()->kind != Kind::structure && !text.empty()) {
      if (!covers(whole_value, text)) return unknown("it has one field, called value"), false;
      text.remove_prefix(whole_value.size());
      if (text.starts_with('.')) text.remove_prefix(1);
    }
    if (const Status found = path.follow(text); !found) return refuse(path, found), false;
    return (path.is_one_value() && !path.is_size()) || wrong("write the whole list or text");
  }

  bool read(Live field, std::string_view text) {
    if (text.empty()) return wrong("the value is missing");
    return visit_kind(field.kind(), *this, field, text);
  }

  bool scalar(Live field, std::string_view text) {
    if (field.kind() == Kind::entity) {
      if (text != "none" && text[0] != '@') return expected("@ and an object's id, or none", text);
      return store_scalar(field.typed(),
                          text[0] == '@' ? context_.entity_for(text.substr(1)) : Entity{},
                          field.object());
    }
    // An enumerator may be called nan.
    if (field.kind() != Kind::enumeration && store_digits(field, text)) return true;
    std::string name(text);
    const bool is_name = unquote(text, name) || field.kind() == Kind::enumeration;
    if ((is_name && store_scalar(field.typed(), name, field.object())) || store_digits(field, text))
      return true;
    const std::string word = text::lower_case(text);
    if (field.kind() == Kind::boolean && (word == "true" || word == "false"))
      return store_scalar(field.typed(), word == "true", field.object());
    const Number number = text::parse_number(text).value_or(Number());
    if (field.type().size == 8 && number.may_lack_digits() && number.to_integer())
      return expected("a large integer with all its digits", text);
    const std::string advice = text::suggestion(name, value::names_of(field.type().enumerators));
    return expected(what_it_takes(field.typed()), text,
                    advice.empty() ? value::hidden_name_advice(field.type(), name) : advice);
  }

  bool string(Live field, std::string_view text) {
    return unquote(text, *static_cast<std::string*>(field.object())) ||
           expected("text in quotes", text);
  }

  bool structure(Live whole, std::string_view text) {
    const TypeInfo& type = whole.type();
    if (text[0] == '{') {
      for (Items items(text); !items.done();) {
        const std::string_view item = items.next();
        const std::string_view name = item.substr(0, item.find(' '));
        value::LivePath path(type);
        if (const Status found = path.enter_field(name); !found) {
          refuse(path, found);
        } else if (!read(path.at(whole.record()), item.substr(name.size() + 3))) {
          outcome.message.insert(0, std::string(name) + ": ");
          return false;
        }
      }
      return true;
    }
    if (text.starts_with("\"#") && is_color(type)) return read_color(whole, text);
    if (text[0] == '(' || text[0] == '[') {
      Items items(text);
      for (const FieldInfo& field : type.fields) {
        if (items.done()) break;
        if (!read(whole.field(field), items.next())) return false;
      }
      if (items.done()) return true;
    }
    return expected("(" + text::join(value::names_of(type.fields), ", ") + ")", text);
  }

  bool list(Live whole, std::string_view text) {
    if (text[0] != '[' && text[0] != '(') return expected("a list in [ ]", text);
    std::size_t count = 0;
    for (Items items(text); !items.done(); items.next()) ++count;
    if (whole.kind() == Kind::vector && !renew(whole, count)) return false;
    const auto elements = whole.elements();
    if (count > elements.size()) {
      return wrong("it has room for " + std::to_string(elements.size()) + " items, and not for " +
                   std::to_string(count));
    }
    Items items(text);
    for (std::size_t i = 0; i < count; ++i) {
      if (read(elements[i], items.next())) continue;
      outcome.message.insert(0, "[" + std::to_string(i) + "]: ");
      return false;
    }
    return true;
  }

  bool optional(Live whole, std::string_view text) {
    return text == "none" ? renew(whole, 0) : renew(whole, 1) && read(whole.child(0), text);
  }

  bool opaque(Live field, std::string_view) {
    return unknown("a " + std::string(field.type().name) + " cannot be read from text");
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

  void refuse(const value::LivePath& path, const Status& fault) {
    const std::string& message = fault.error().message;
    const std::optional<std::string_view> name = path.missing_field();
    name ? unknown(message + text::suggestion(*name, value::names_of(path.type()->fields)))
         : wrong(message);
  }

  bool renew(Live list, std::size_t count) {
    return list.renew(count) ||
           wrong(std::string(list.type().element->name) + " has no default value to start from");
  }

  static bool store_digits(Live field, std::string_view text) {
    const Kind kind = number_kind(field.typed());
    const auto number = kind == Kind::float32 ? text::parse_float(text) : text::parse_number(text);
    return number && (is_floating(kind) || !number->may_lack_digits()) &&
           value::store_number(kind, *number, field.object());
  }

  static bool is_color(const TypeInfo& type) {
    const auto fields = type.fields;
    return (fields.size() == 3 || fields.size() == 4) && fields[0].name == "r" &&
           fields[1].name == "g" && fields[2].name == "b";
  }

  // "#ff8000" or "#ff800080"
  bool read_color(Live color, std::string_view text) {
    const std::string_view digits = text.substr(2, text.size() - 3);
    const char* const end = digits.data() + digits.size();
    std::uint32_t bits = 0;
    if ((digits.size() != 6 && digits.size() != 8) ||
        std::from_chars(digits.data(), end, bits, 16).ptr != end)
      return expected("a colour such as \"#ff8000\"", text);
    if (digits.size() == 6) bits = bits << 8 | 0xFF;
    for (const FieldInfo& field : color.type().fields) {
      const double channel =
          static_cast<double>(bits >> 24) / (is_floating(field.type->kind) ? 255 : 1);
      if (!read(color.field(field), number_text(channel))) return false;
      bits <<= 8;
    }
    return true;
  }

  FieldContext& context_;
};

}  // namespace

FieldOutcome read_field(const TypeInfo& type, void* object, std::string_view path,
                        std::string_view value, FieldContext& context) {
  FieldReader reader(context);
  if (value::LivePath way(type); reader.follow(way, path)) {
    const Status reached =
        way.change(object, [&](Live field) { return reader.read(field, value), Status{}; });
    if (!reached) return {FieldOutcome::Verdict::wrong, reached.error().message};
  }
  return std::move(reader.outcome);
}

Live find_field(const TypeInfo& type, const void* object, std::string_view path) {
  FieldContext none;
  value::LivePath way(type);
  return FieldReader(none).follow(way, path) ? way.at(object) : Live{};
}

std::string_view first_field(const TypeInfo& type, std::string_view path) {
  if (type.kind != Kind::structure) return covers(whole_value, path) ? whole_value : "";
  value::LivePath way(type);
  return way.enter_field(path.substr(0, path.find_first_of(".["))) ? way.field()->name : "";
}

std::string_view Items::next() {
  int depth = 0;
  std::size_t at = 0;
  for (; at < rest_.size() && (rest_[at] != ',' || depth != 0); ++at) {
    const char byte = rest_[at];
    if (byte == '(' || byte == '[' || byte == '{') ++depth;
    if ((byte == ')' || byte == ']' || byte == '}') && --depth < 0) break;
    if (byte != '"') continue;
    for (++at; at < rest_.size() && rest_[at] != '"'; ++at) {
      if (rest_[at] == '\\') ++at;
    }
  }
  const std::string_view item = rest_.substr(0, at);
  rest_.remove_prefix(std::min(at + 2, rest_.size()));
  return item;
}

}  // namespace vitrine::document
