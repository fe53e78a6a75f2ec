#include "console/query/edit.hpp"

#include <algorithm>
#include <cmath>

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "console/query/debug_fields.hpp"
#include "console/query/keys.hpp"
#include "console/query/unrecorded.hpp"
#include "game/value/path.hpp"

namespace vitrine::analysis {
namespace {

using value::Scalar;

constexpr std::size_t max_edit_depth = 64;

// The game judges the value again, by the same rules.
Result<Scalar> fit_number(value::StoredType type, const Field& field, Number number,
                          std::string_view text) {
  const Kind kind = number_kind(type);
  std::uint64_t bits = 0;
  if (!value::store_number(kind, number, &bits))
    return Error{text::printable(text) + " is not " + what_it_takes(type)};
  if (is_whole(kind) && number.may_lack_digits())
    return Error{text::printable(text) + " is a large integer; write all its digits"};
  if (field.hints != nullptr) {
    if (Status within = value::check_range(kind, number, field.hints->min, field.hints->max);
        !within)
      return within.error();
  }
  if (is_floating(kind)) return Scalar(number.to_double());
  bits = value::load_number(kind, &bits).bits();
  return is_signed(kind) ? Scalar(static_cast<std::int64_t>(bits)) : Scalar(bits);
}

Error unknown_name(std::string_view text, const char* what, std::span<const std::string> names) {
  std::string message = text::quote(text) + " is not " + what;
  if (const auto nearest = text::nearest_name(text, names)) {
    message += "; did you mean " + text::printable(names[*nearest]) + "?";
  }
  return Error{message};
}

Result<Scalar> parse_word(const Schema& schema, const Field& field, std::string_view text) {
  const value::StoredType type(schema, field.type);
  if (type->kind == Kind::entity) {
    if (const std::optional<Entity> entity = text::parse_entity(text)) return Scalar(*entity);
    return Error{text::quote(text) + " is not an entity, such as #42, #42v3 or none"};
  }
  if (type->kind == Kind::boolean) {
    const std::string word = text::lower_case(text);
    if (word == "true" || word == "1") return Scalar(true);
    if (word == "false" || word == "0") return Scalar(false);
    return Error{text::quote(text) + " is neither true nor false"};
  }
  std::optional<Number> number = number_named(type, text);
  if (!number) number = text::parse_number(text);
  if (number) return fit_number(type, field, *number, text);
  if (type->kind == Kind::enumeration) {
    return unknown_name(text, "one of its names", value::names_of(type->enumerators));
  }
  const bool comma = text.find(',') != std::string_view::npos;
  return Error{text::quote(text) + " is not a number" +
               (comma ? "; write decimals with a point, and no commas" : " that it can hold")};
}

// Whether a set or a map keeps the field in order, so that each change of it moves its element.
bool lies_in_key(const Schema& schema, const Field& field) {
  const SchemaType* type = &schema.types[schema.components[field.component].type];
  for (std::size_t at = 0; at < field.path.size(); ++at) {
    const bool to_value =
        is_map(type->form) && at + 1 < field.path.size() && field.path[at + 1] == 1;
    if (is_keyed(type->form) && !to_value) return true;
    type = &schema.types[type->kind == Kind::structure ? type->fields[field.path[at]].type
                                                       : type->element];
  }
  return false;
}

// What an edit's text leaves out, or cannot make anew.
bool cannot_be_retyped(value::StoredType type) {
  return type->kind == Kind::opaque || type->kind == Kind::pointer || type->form == Form::shared ||
         has_unlisted_members(*type) || std::ranges::any_of(type->fields, &SchemaField::read_only);
}

class EditParser {
 public:
  EditParser(const Schema& schema, std::string_view text) : schema_(schema), rest_(text) {}

  Result<std::vector<Assignment>> parse(const Field& field) && {
    if (Status status = read(field, 0); !status) return status.error();
    if (!text::trim(rest_).empty())
      return fail(field, "unexpected " + text::quote(text::trim(rest_)));
    if (assignments_.size() > 1 && lies_in_key(schema_, field))
      return fail(field, "a change of a key moves its element, so set one part at a time");
    return std::move(assignments_);
  }

  Status scalar(const Field& field, std::size_t depth) {
    const std::string_view before = rest_;
    const std::string_view word = take_until(depth == 0 ? "" : ",]}");
    // A char is text, unless that is a number which is longer than its one byte.
    if (schema_.types[field.type].kind == Kind::character &&
        ((depth == 0 && word.size() == 1) || !text::parse_number(text::trim(word)))) {
      rest_ = before;
      return string(field, depth);
    }
    return assign(field, parse_word(schema_, field, text::trim(word)));
  }

  Status string(const Field& field, std::size_t depth) {
    if (depth > 0) rest_ = text::trim(rest_);
    std::string_view after = rest_;
    Result<std::string> text = Error{"text inside brackets needs double quotes"};
    if (after.starts_with('"')) text = text::take_quoted(after);
    if (depth == 0 && !(text && after.empty())) {
      text = std::string(rest_);
      after = {};
    }
    rest_ = after;
    if (!text) return fail(field, text.error().message);
    if (schema_.types[field.type].kind == Kind::character && text->size() != 1)
      return fail(field, text::quote(*text) + " is not one byte");
    return assign(field, Scalar(std::move(*text)));
  }

  Status optional(const Field& field, std::size_t depth) {
    const std::string_view before = rest_;
    if (text::trim(take_until(",]}")) == "none") return assign(field, Scalar(std::uint64_t{0}));
    rest_ = before;
    assignments_.push_back({edit_path(schema_, field), std::uint64_t{1}});
    return read(child_field(schema_, field, 0), depth);
  }

  Status list(const Field& field, std::size_t depth) {
    const SchemaType& type = schema_.types[field.type];
    if (holds_one_or_none(type)) return optional(field, depth + 1);
    if (is_keyed(type.form)) return keyed(field, depth);
    if (is_bit_set(schema_, type) && !text::trim(rest_).starts_with('[')) return bits(field);
    if (!take('[')) return fail(field, "expected a list, such as [1, 2]");
    const bool fixed = type.kind == Kind::array;
    const std::size_t length = assignments_.size();
    if (!fixed) assignments_.push_back({edit_path(schema_, field), std::uint64_t{0}});
    std::uint32_t count = 0;
    for (; !take(']'); ++count) {
      if (count != 0 && !take(',')) return fail(field, "expected a comma or ]");
      if (fixed && count == type.count) break;
      if (Status status = read(child_field(schema_, field, count), depth + 1); !status) {
        return status;
      }
      if (fixed && count + 1 == type.count && take(']')) return {};
    }
    if (fixed) return fail(field, "it has exactly " + std::to_string(type.count) + " elements");
    assignments_[length].value = std::uint64_t{count};
    return {};
  }

  Status structure(const Field& field, std::size_t depth) {
    const SchemaType& type = schema_.types[field.type];
    if (type.form == Form::variant) return variant(field, depth);
    if (!type.fields.empty() && is_debug_field(&type.fields.front())) {
      return read(child_field(schema_, field, 0), depth);  // The game knows none of its fields.
    }
    if (!take('{')) {
      if (type.fields.size() == 1) return read(child_field(schema_, field, 0), depth);
      return fail(field, "expected fields, such as {x: 1, y: 2}");
    }
    for (bool first = true; !take('}'); first = false) {
      if (!first && !take(',')) return fail(field, "expected a comma or }");
      const Result<std::string> name = take_word('`', ":,}");
      if (!name || !take(':')) return fail(field, "expected a field's name and a colon");
      const std::optional<std::uint32_t> member = find_member(type, *name);
      if (!member)
        return fail(field, unknown_name(*name, "a field", value::names_of(type.fields)).message);
      if (Status status = read(child_field(schema_, field, *member), depth + 1); !status) {
        return status;
      }
    }
    return {};
  }

  static Status opaque(const Field& field, std::size_t) {
    return fail(field, "it cannot be edited");
  }

 private:
  static Error fail(const Field& field, const std::string& why) {
    return Error{field.name + ": " + why};
  }

  bool take(char mark) {
    rest_ = text::trim(rest_);
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view take_until(std::string_view ends) {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(ends));
    rest_.remove_prefix(word.size());
    return word;
  }

  Result<std::string> take_word(char quote, std::string_view ends) {
    rest_ = text::trim(rest_);
    if (rest_.starts_with(quote)) return text::take_quoted(rest_);
    return std::string(text::trim(take_until(ends)));
  }

  Status variant(const Field& field, std::size_t depth) {
    const SchemaType& type = schema_.types[field.type];
    const Result<std::string> name = take_word('`', " {[\",]}");
    if (!name) return fail(field, name.error().message);
    const std::optional<std::uint32_t> index = find_member(type, *name);
    if (!index) {
      const std::vector<std::string> names = value::names_of(type.fields);
      return fail(
          field, text::quote(*name) + " is not one of " + text::printable(text::join(names, ", ")));
    }
    const Field alternative = child_field(schema_, field, *index);
    assignments_.push_back({edit_path(schema_, alternative), std::uint64_t{1}});
    rest_ = text::trim(rest_);
    if (rest_.empty() || rest_.find_first_of(",]}") == 0) return {};
    return read(child_field(schema_, alternative, 0), depth + 1);
  }

  Status bits(const Field& field) {
    const std::uint32_t count = schema_.types[field.type].count;
    const std::string_view word = text::trim(take_until("{"));
    if ((!word.empty() && word != "bits") || !take('{'))
      return fail(field, "expected the bits to set, such as {0, 3}");
    std::vector<bool> set(count);
    for (bool first = true; !take('}'); first = false) {
      if (!first && !take(',')) return fail(field, "expected a comma or }");
      const std::string_view written = text::trim(take_until(",}"));
      const auto bit = text::parse_number(written).value_or(Number(-1)).to<std::uint32_t>();
      if (!bit || *bit >= count)
        return fail(field, text::quote(written) + " is not a bit below " + std::to_string(count));
      set[*bit] = true;
    }
    for (std::uint32_t bit = 0; bit < count; ++bit)
      assignments_.push_back({edit_path(schema_, field) + element_text(bit), bool{set[bit]}});
    return {};
  }

  // Reads a key, also from within the structures of one field that wrap it.
  Result<ElementKey> take_key(value::StoredType container) {
    std::size_t wrappers = 0;
    for (; take('{'); ++wrappers) {
      if (!take_word('`', ":,}") || !take(':')) return Error{"expected a field's name and a colon"};
    }
    const Result<std::string> word = take_word('"', ":,}");
    if (!word) return word.error();
    for (; wrappers != 0; --wrappers) {
      if (!take('}')) return Error{"expected a }"};
    }
    return parse_key(container, *word);
  }

  // The container is emptied. Each element is then added with the blank key, by which it is found
  // wherever it lands, and gets its value and last its own key.
  Status keyed(const Field& field, std::size_t depth) {
    const value::StoredType type(schema_, field.type);
    const bool has_values = is_map(type->form);
    if (!take('{'))
      return fail(field, has_values ? "expected keys and values, such as {a: 1, b: 2}"
                                    : "expected elements, such as {1, 2}");
    const std::string path = edit_path(schema_, field);
    assignments_.push_back({path, std::uint64_t{0}});
    if (take('}')) return {};
    const value::StoredType key_type = simple_key_type(type);
    if (!key_type || holds(type.element(), cannot_be_retyped))
      return fail(field, "it cannot be replaced as a whole; edit its elements one at a time");
    const ElementKey blank = *parse_key(type, key_type->kind == Kind::string   ? ""
                                              : key_type->kind == Kind::entity ? "none"
                                                                               : "00");
    const Field fresh = element_by_key(schema_, field, blank);
    Field fresh_key = has_values ? child_field(schema_, fresh, 0) : fresh;
    while (fresh_key.type != key_type.index()) fresh_key = child_field(schema_, fresh_key, 0);

    std::vector<std::string> seen;
    std::vector<std::vector<Assignment>> elements, blank_ones;
    do {
      const Result<ElementKey> key = take_key(type);
      if (!key) return fail(field, key.error().message);
      const bool is_blank = key->bytes == blank.bytes;
      if (contains(seen, key->bytes) && (has_unique_keys(type->form) || (is_blank && has_values)))
        return fail(field, element_by_key(schema_, field, *key).name + " is given twice");
      seen.push_back(key->bytes);
      std::vector<Assignment> outer = std::exchange(assignments_, {});
      if (has_values) {
        if (!take(':')) return fail(field, "expected a colon after the key");
        Field value = value_by_key(schema_, field, blank);
        value.name = element_by_key(schema_, field, *key).name;
        if (Status status = read(value, depth + 1); !status) return status;
      }
      if (!is_blank)
        assignments_.push_back({edit_path(schema_, fresh_key), scalar_of(key_type, *key)});
      (is_blank ? blank_ones : elements).push_back(std::exchange(assignments_, std::move(outer)));
    } while (take(','));
    if (!take('}')) return fail(field, "expected a comma or }");
    // Those that keep the blank key would stand in the others' way.
    elements.insert(elements.end(), blank_ones.begin(), blank_ones.end());
    for (std::size_t i = 0; i < elements.size(); ++i) {
      assignments_.push_back({path, std::uint64_t{i + 1}});
      assignments_.insert(assignments_.end(), elements[i].begin(), elements[i].end());
    }
    return {};
  }

  static Scalar scalar_of(value::StoredType type, const ElementKey& key) {
    if (type->kind == Kind::string) return key.bytes;
    const Value value(type, key.bytes.data());
    return type->kind == Kind::entity ? Scalar(value.entity()) : value::scalar_of(value.number());
  }

  Status assign(const Field& field, Result<Scalar> value) {
    if (!value) return fail(field, value.error().message);
    assignments_.push_back({edit_path(schema_, field), std::move(*value)});
    return {};
  }

  Status read(const Field& field, std::size_t depth) {
    if (Status known = check_game_knows(field.name, field.hints); !known) return known;
    if (field.read_only) return fail(field, "it is read-only");
    if (depth > max_edit_depth) return Error{"the value nests more than 64 deep"};
    return visit_kind(schema_.types[field.type].kind, *this, field, depth);
  }

  const Schema& schema_;
  std::string_view rest_;
  std::vector<Assignment> assignments_;
};

}  // namespace

Result<std::vector<Assignment>> parse_edit(const Schema& schema, const Field& field,
                                           std::string_view text) {
  return EditParser(schema, text).parse(field);
}

std::string edit_path(const Schema& schema, const Field& field) {
  std::string path;
  const SchemaType* type = &schema.types[schema.components[field.component].type];
  auto key = field.keys.begin();
  for (const std::uint32_t step : field.path) {
    if (type->kind == Kind::structure) {
      if (!path.empty()) path += '.';
      path += type->fields[step].name;
      type = &schema.types[type->fields[step].type];
    } else {
      path += step == keyed_element ? value::key_step(key++->text) : element_text(step);
      type = &schema.types[type->element];
    }
  }
  return path;
}

NumberRange number_range(const Schema& schema, const Field& field) {
  const Kind kind = number_kind(value::StoredType(schema, field.type));
  if (!is_numeric(kind)) return {};
  const auto [min, max] = value::limits_of(kind);
  NumberRange range{min.to_double(), max.to_double()};
  if (Number(range.max) > max) range.max = std::nextafter(range.max, 0.0);
  if (field.hints != nullptr) {
    range = {std::max(range.min, field.hints->min), std::min(range.max, field.hints->max)};
  }
  return range;
}

}  // namespace vitrine::analysis
