#include <algorithm>
#include <charconv>
#include <set>

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "game/reflect/objects.hpp"
#include "game/value/enumerators.hpp"
#include "game/value/path.hpp"
#include "project/document/fields.hpp"

namespace vitrine::document {
namespace {

using value::Live;

bool may_be_none(const TypeInfo& type) {
  const Kind kind = written_type(type).kind;
  return kind == Kind::entity || kind == Kind::optional;
}

// Files of release 1.0 could not set these, and passed over one in a tuple with none.
bool was_opaque(const TypeInfo& type) {
  return type.form != Form::plain || type.proxy != nullptr || type.operations.addresses != nullptr;
}

// In the editor, a variant is a structure of separate optionals.
void drop_other_alternatives(Live variant, std::string_view kept) {
  for (const FieldInfo& field : variant.type().fields) {
    if (field.name != kept) static_cast<void>(variant.field(field).resize(0));
  }
}

// A default may be shared with the rest of the game, which a file must not change.
Status give_own_object(Live pointer) {
  const Live old = pointer.child(0);
  if (!old) return {};
  const TypeInfo& type = old.type();
  const Error fault{"its " + std::string(type.name) + " cannot be copied; write the whole value"};
  if (type.operations.copy == nullptr || type.operations.move == nullptr) return fault;
  const reflect::ScratchObject copy(
      type, [&](void* raw) { type.operations.copy(type, raw, old.record()); });
  if (!pointer.renew(1)) return fault;
  detail::destroy_values(type, pointer.child(0).object());
  type.operations.move(type, pointer.child(0).object(), copy.get());
  return {};
}

// Readies a value for a path that goes on into its part `next`.
Status prepare(Live part, std::string_view next) {
  for (; part.kind() == Kind::optional; part = part.child(0)) {
    Status ready = part.type().form == Form::shared ? give_own_object(part) : Status{};
    if (ready) ready = value::set_length(part, 1);
    if (!ready) return ready;
  }
  if (part.type().form == Form::variant && value::find_named(part.type().fields, next) != nullptr)
    drop_other_alternatives(part, next);
  return {};
}

class FieldReader {
 public:
  explicit FieldReader(FieldContext& context) : context_(context) {}

  FieldOutcome outcome;

  // Files name one value at a time, and a component with no members has one field.
  bool follow(value::LivePath& path, std::string_view text) {
    if (!has_members(*path.type()) && !text.empty()) {
      if (!covers(whole_value, text)) return unknown("it has one field, called value"), false;
      text.remove_prefix(whole_value.size());
      if (text.starts_with('.')) text.remove_prefix(1);
    }
    if (const Status found = path.follow(text); !found) return refuse(path, found), false;
    return (path.is_one_value() && !path.is_size()) || wrong("write the whole list or text");
  }

  // `text` must be a path that can be followed.
  Status prepare_way(const TypeInfo& type, void* object, std::string_view text) {
    for (std::size_t end = 0; (end = text.find_first_of(".[", end + 1)) != text.npos;) {
      const std::string_view rest = text.substr(end + 1);
      value::LivePath way(type);
      follow(way, text.substr(0, end));
      way.enter_proxy();
      const TypeInfo* held = &*way.type();
      while (held->kind == Kind::optional) held = &written_type(*held->element);
      // Their order is that of their keys, and for entities is not known yet.
      if (value::places_by_key(*held))
        return Error{"the items of a set or a map have no numbers; write the whole of it"};
      if (way.type()->kind != Kind::optional && way.type()->form != Form::variant) continue;
      Status ready = way.change(object, [&](Live part) {
        return prepare(part, rest.substr(0, rest.find_first_of(".[")));
      });
      if (!ready) return ready;
    }
    return {};
  }

  bool read(Live field, std::string_view text) {
    if (text.empty()) return wrong("the value is missing");
    if (text == "none" && !may_be_none(field.type()) && was_opaque(field.type()))
      return unknown("none leaves this field as it is");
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
    if (type.form == Form::variant) return variant(whole, text);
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
    const TypeInfo& type = whole.type();
    const bool by_name = text[0] == '{' && is_map(type.form);
    if (text[0] != '[' && text[0] != '(' && !by_name)
      return expected(is_map(type.form) ? "[(key, value), ...]" : "a list in [ ]", text);
    if (is_keyed(type.form)) return keyed(whole, text);
    std::size_t count = 0;
    for (Items items(text); !items.done(); items.next()) ++count;
    Items items(text);
    return succeeded(value::fill(whole, count, [&](std::size_t at, Live element) {
      return status_of(read(element, items.next()), at);
    }));
  }

  bool optional(Live whole, std::string_view text) {
    const TypeInfo& type = whole.type();
    if (type.form != Form::alternative) {
      if (text == "none") return renew(whole, 0);
      if (may_be_none(*type.element) && is_none(text)) text = text.substr(1, text.size() - 2);
    }
    return renew(whole, 1) && read(whole.child(0), text);
  }

  bool opaque(Live field, std::string_view text) {
    const TypeInfo& type = field.type();
    if (type.empty && text == "{}") return true;
    if (type.proxy == nullptr)
      return unknown("a " + std::string(type.name) + " cannot be read from text");
    if (type.operations.set == nullptr) return unknown("it is read-only");
    const value::Proxy proxy(field);
    return read(proxy.value(), text) && succeeded(proxy.store());
  }

 private:
  // Idle, or {GoTo = {speed = 2}}
  bool variant(Live whole, std::string_view text) {
    const auto fields = whole.type().fields;
    std::string_view name = text;
    std::string_view held;
    if (text[0] == '{' && text != "{}") {
      Items items(text);
      const std::string_view item = items.next();
      if (!items.done()) return expected("only one alternative", text);
      name = item.substr(0, item.find(' '));
      held = item.substr(name.size() + 3);
    }
    const FieldInfo* chosen = value::find_named(fields, name);
    if (chosen == nullptr) {
      const std::vector<std::string> names = value::names_of(fields);
      return expected("one of " + text::join(names, ", "), name, text::suggestion(name, names));
    }
    drop_other_alternatives(whole, name);
    const Live alternative = whole.field(*chosen);
    if (held.empty() ? renew(alternative, 1) : read(alternative, held)) return true;
    outcome.message.insert(0, std::string(name) + ": ");
    return false;
  }

  // The key and the value of a map's item, which is `(key, value)` or `key = value`.
  std::optional<std::pair<std::string, std::string_view>> split_entry(const TypeInfo& map,
                                                                      std::string_view item,
                                                                      bool by_name) {
    if (by_name) {
      const std::string_view word = item.substr(0, item.find(' '));
      const bool is_text = written_type(*map.element->fields[0].type).kind == Kind::string;
      return std::pair(is_text ? text::quote(word) : std::string(word),
                       item.substr(word.size() + 3));
    }
    if (item[0] == '(' || item[0] == '[') {
      Items parts(item);
      const std::string_view key = parts.next();
      const std::string_view held = parts.next();
      if (!held.empty() && parts.done()) return std::pair(std::string(key), held);
    }
    expected("(key, value)", item);
    return std::nullopt;
  }

  // In the editor, a set or a map is a vector, which would take any key twice.
  bool keyed(Live whole, std::string_view text) {
    const TypeInfo& type = whole.type();
    std::vector<std::pair<std::string, std::string_view>> entries;
    bool has_none = false;
    for (Items items(text); !items.done();) {
      const std::string_view item = items.next();
      auto entry = is_map(type.form) ? split_entry(type, item, text[0] == '{')
                                     : std::pair(std::string(item), std::string_view());
      if (!entry) return false;
      // References that lead out of a new prefab all become none.
      if (entry->first == "none" && has_unique_keys(type.form) && std::exchange(has_none, true)) {
        unknown("it has the key none twice, and only the first counts");
      } else {
        entries.push_back(std::move(*entry));
      }
    }
    const auto less = [](Live a, Live b) { return std::is_lt(value::compare(a, b)); };
    std::set<Live, decltype(less)> listed(less);
    return succeeded(value::fill(whole, entries.size(), [&](std::size_t at, Live element) {
      const Live key = value::key_of(type, element);
      if (!read(key, entries[at].first)) return status_of(false, at);
      if (has_unique_keys(type.form) &&
          (value::places_by_key(type)
               ? type.operations.find(type, whole.record(), key.record()) != nullptr
               : !listed.insert(key).second)) {
        text::shorten(entries[at].first, 40);
        return Status(Error{"it has the key " + entries[at].first + " twice; keep one"});
      }
      return status_of(!is_map(type.form) || read(element.child(1), entries[at].second), at);
    }));
  }

  [[nodiscard]] Status status_of(bool was_read, std::size_t index) const {
    return was_read ? Status{} : Error{"[" + std::to_string(index) + "]: " + outcome.message};
  }
  bool succeeded(const Status& status) { return status || wrong(status.error().message); }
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
    const bool is_direct = way.hop_count() == 0 && way.type()->form != Form::alternative;
    Status reached = is_direct ? Status{} : reader.prepare_way(type, object, path);
    if (reached) {
      reached = way.change(object, [&](Live field) {
        return reader.read(field, value) ? Status{} : Error{reader.outcome.message};
      });
    }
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
  if (!has_members(type)) return covers(whole_value, path) ? whole_value : "";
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
