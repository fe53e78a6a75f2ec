#include "console/query/edit.hpp"

#include <algorithm>
#include <bit>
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

// As a step of a path has it. A floating-point number is the bits of a double.
std::string key_part_text(Kind kind, const Scalar& part) {
  if (const auto* text = std::get_if<std::string>(&part))
    return kind == Kind::string ? *text : std::to_string(static_cast<unsigned char>(text->front()));
  if (const auto* entity = std::get_if<Entity>(&part)) return std::to_string(entity->bits());
  if (const auto* real = std::get_if<double>(&part))
    return std::to_string(std::bit_cast<std::uint64_t>(*real));
  if (const auto* flag = std::get_if<bool>(&part)) return *flag ? "1" : "0";
  return number_text(*value::number_in(part));
}

class EditParser {
 public:
  EditParser(const Schema& schema, std::string_view text, MissingKeys keys)
      : schema_(schema), rest_(text), adds_keys_(keys == MissingKeys::are_added) {}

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
    const std::string_view word = take_until(depth == 0 ? "" : is_in_key_ ? ":,]}" : ",]}");
    // A char is text, unless that is a number which is longer than its one byte.
    if (schema_.types[field.type].kind == Kind::character &&
        ((depth == 0 && word.size() == 1) || !text::parse_number(text::trim(word)))) {
      rest_ = before;
      return string(field, depth);
    }
    return assign(field, parse_word(schema_, field, text::trim(word)));
  }

  Status string(const Field& field, std::size_t depth) {
    Result<std::string> text = take_text(depth);
    if (!text) return fail(field, text.error().message);
    if (schema_.types[field.type].kind == Kind::character && text->size() != 1)
      return fail(field, text::quote(*text) + " is not one byte");
    return assign(field, Scalar(std::move(*text)));
  }

  Status optional(const Field& field, std::size_t depth) {
    const std::string_view before = rest_;
    const std::string_view word = text::trim(take_until(",]}"));
    if (word == "none") return assign(field, Scalar(std::uint64_t{0}));
    rest_ = before;
    if (word.starts_with("some ") && word.ends_with("none")) rest_ = text::trim(rest_).substr(5);
    assignments_.push_back({edit_path(schema_, field), std::uint64_t{1}});
    return read(child_field(schema_, field, 0), depth);
  }

  Status list(const Field& field, std::size_t depth) {
    const SchemaType& type = schema_.types[field.type];
    if (holds_one_or_none(type)) return optional(field, depth + 1);
    if (is_keyed(type.form)) return keyed(field, depth);
    if (is_bit_set(schema_, type) && !text::trim(rest_).starts_with('[')) return bits(field);
    if (is_letter_array({schema_, field.type}) && !lists_letters(depth))
      return letters(field, depth);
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

  Result<std::string> take_text(std::size_t depth) {
    if (depth > 0) rest_ = text::trim(rest_);
    std::string_view after = rest_;
    Result<std::string> text = Error{"text inside brackets needs double quotes"};
    if (after.starts_with('"')) text = text::take_quoted(after);
    if (depth == 0 && !(text && after.empty())) {
      text = std::string(rest_);
      after = {};
    }
    rest_ = after;
    return text;
  }

  // Alone, "[Boss] orc" is text.
  [[nodiscard]] bool lists_letters(std::size_t depth) const {
    const std::string_view value = text::trim(rest_);
    return value.starts_with('[') && (depth > 0 || text::trim(value.substr(1)).starts_with('"'));
  }

  Status letters(const Field& field, std::size_t depth) {
    Result<std::string> text = take_text(depth);
    if (!text) return fail(field, text.error().message);
    const std::uint32_t room = schema_.types[field.type].count;
    if (text->size() >= room) {
      return fail(field, "it holds " + text::counted(room, "byte", "bytes") +
                             ", with the zero that ends the text; to fill them all, give a list");
    }
    text->resize(room);
    for (std::uint32_t at = 0; at < room; ++at) {
      Status set = assign(child_field(schema_, field, at), Scalar(text->substr(at, 1)));
      if (!set) return set;
    }
    return {};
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
    if ((!key_type && !adds_keys_) || holds(type.element(), cannot_be_retyped))
      return not_as_a_whole(field);
    // The default of a key that is a structure need not be blank.
    const bool is_wrapped =
        type->form == Form::map && !type.of(type.element()->fields[0])->fields.empty();
    if (!key_type || (is_wrapped && adds_keys_)) return elements_by_whole_keys(field, depth);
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

  static Error not_as_a_whole(const Field& field) {
    return fail(field, "it cannot be replaced as a whole; edit its elements one at a time");
  }

  // Appends a step for each part of the key, from the assignments that would set those parts.
  Status spell_key(const Field& container, const Field& key, const std::vector<Assignment>& given,
                   std::string& steps) const {
    const SchemaType& type = schema_.types[key.type];
    if (type.kind == Kind::structure || type.kind == Kind::array) {
      const std::size_t count = type.kind == Kind::array ? type.count : type.fields.size();
      for (std::uint32_t i = 0; i < count; ++i) {
        Status spelled = spell_key(container, child_field(schema_, key, i), given, steps);
        if (!spelled) return spelled;
      }
      return {};
    }
    const auto part = std::ranges::find(given, edit_path(schema_, key), &Assignment::path);
    if (part == given.end()) return fail(container, "a key needs all of its parts");
    const auto* real = std::get_if<double>(&part->value);
    if (real != nullptr && std::isnan(*real)) return fail(container, "nan cannot be a key");
    steps += value::key_step(key_part_text(type.kind, part->value));
    return {};
  }

  // The game adds each key when a path names it.
  Status elements_by_whole_keys(const Field& field, std::size_t depth) {
    const bool has_values = is_map(schema_.types[field.type].form);
    const Field element = child_field(schema_, field, 0);
    Field key = has_values ? child_field(schema_, element, 0) : element;
    key.name = "a key of " + field.name;
    const auto varies_in_size = [](value::StoredType part) { return is_sequence(part->kind); };
    if (holds(value::StoredType(schema_, key.type), varies_in_size)) return not_as_a_whole(field);
    const std::size_t by_position = edit_path(schema_, element).size();
    std::vector<std::string> seen;
    do {
      const std::string_view start = rest_;
      std::vector<Assignment> outer = std::exchange(assignments_, {});
      is_in_key_ = true;
      if (Status status = read(key, depth + 1); !status) return status;
      is_in_key_ = false;
      const std::string name =
          field.name + '[' +
          text::printable(text::trim(start.substr(0, start.size() - rest_.size()))) + ']';
      std::string path = edit_path(schema_, field);
      if (Status status = spell_key(field, key, assignments_, path); !status) return status;
      if (contains(seen, path)) {
        return has_unique_keys(schema_.types[field.type].form)
                   ? fail(field, name + " is given twice")
                   : not_as_a_whole(field);
      }
      seen.push_back(path);
      assignments_.clear();
      if (has_values) {
        if (!take(':')) return fail(field, "expected a colon after the key");
        Field value = child_field(schema_, element, 1);
        value.name = name;
        if (Status status = read(value, depth + 1); !status) return status;
      }
      if (assignments_.empty()) outer.push_back({path, true});
      for (Assignment& part : assignments_)
        outer.push_back({path + part.path.substr(by_position), std::move(part.value)});
      assignments_ = std::move(outer);
    } while (take(','));
    return take('}') ? Status() : fail(field, "expected a comma or }");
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
  bool adds_keys_;
  std::vector<Assignment> assignments_;
  bool is_in_key_ = false;  // A colon ends a word there.
};

}  // namespace

Result<std::vector<Assignment>> parse_edit(const Schema& schema, const Field& field,
                                           std::string_view text, MissingKeys keys) {
  return EditParser(schema, text, keys).parse(field);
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
