#include "console/query/value_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/text/text.hpp"
#include "console/query/field.hpp"
#include "console/query/names.hpp"
#include "console/query/shared_walk.hpp"
#include "console/query/unrecorded.hpp"

namespace vitrine::analysis {
namespace {

bool ends_in_none(Value value) {
  if (value.kind() == Kind::entity) return !value.entity();
  if (!holds_one_or_none(value.type())) return false;
  return value.length() != 0 ? ends_in_none(value.child(0)) : !is_stored_elsewhere(value);
}

class ValuePrinter {
 public:
  ValuePrinter(std::size_t limit, bool for_editing) : limit_(limit), for_editing_(for_editing) {}

  std::string print(Value value) && {
    if (value) append(value, false);
    text::shorten(out_, limit_);
    return std::move(out_);
  }

  void scalar(Value value, bool) {
    if (value.kind() == Kind::entity) {
      out_ += to_string(value.entity());
    } else if (value.kind() == Kind::boolean) {
      out_ += value.number().bits() != 0 ? "true" : "false";
    } else if (const SchemaEnumerator* named = enumerator_of(value)) {
      text::append_printable(out_, named->name);
    } else if (!append_flags(value)) {
      append_number(out_, value.number());
    }
  }

  void string(Value value, bool nested) { append_text(*value.text(), nested); }

  void structure(Value value, bool) {
    if (value.type().form == Form::variant) return append_variant(value);
    out_ += '{';
    const char* separator = "";
    for (const SchemaField& field : value.type().fields) {
      if (out_.size() > limit_) break;
      const Kind kind = value.field(field).kind();
      if (for_editing_ && (field.read_only || kind == Kind::pointer || kind == Kind::opaque)) {
        continue;
      }
      out_ += std::exchange(separator, ", ");
      out_ += spell_member(field.name) + ": ";
      append(value.field(field), true);
    }
    out_ += '}';
  }

  void list(Value value, bool nested) {
    if (holds_one_or_none(value.type())) return optional(value, nested);
    if (is_bit_set(value.schema(), value.type())) return append_bits(value);
    if (is_letter_array(value.typed()) && append_letters(value, nested)) return;
    const Form form = value.type().form;
    const auto elements = value.elements();
    out_ += is_keyed(form) ? '{' : '[';
    for (std::size_t i = 0; i < elements.size() && out_.size() <= limit_; ++i) {
      if (i != 0) out_ += ", ";
      if (is_map(form)) {
        append(elements[i].child(0), true);
        out_ += ": ";
      }
      append(is_map(form) ? elements[i].child(1) : elements[i], true);
    }
    out_ += is_keyed(form) ? '}' : ']';
  }

  void optional(Value value, bool nested) {
    if (out_.size() > limit_) return;
    if (value.length() != 0) {
      // Only an empty one may show as the `none` that a query tests for.
      const Value held = value.child(0);
      if (ends_in_none(held)) out_ += "some ";
      return append(held, nested || for_editing_ || held.text() == "none");
    }
    out_ += is_stored_elsewhere(value) ? shared_.in_place_of(value) : "none";
  }

  void opaque(Value value, bool) {
    if (value.kind() == Kind::pointer) return append_address(value.number().bits());
    out_ += is_unrecorded(value.type()) ? "(not recorded: " : "(";
    text::append_printable(out_, value.type().name);
    out_ += ", " + text::bytes_text(value.type().memory_size);
    if (const std::span<const std::byte> raw = value.raw(); !raw.empty()) {
      out_ += ": " + text::hex_text(raw.first(std::min(raw.size(), limit_)));
    }
    out_ += ')';
  }

 private:
  void append(Value value, bool nested) {
    if (value.text() && !(for_editing_ && value.child_count() != 0)) return string(value, nested);
    shared_.enter(value, out_.size(),
                  [&](Value whole) { visit_kind(whole.kind(), *this, whole, nested); });
  }

  bool append_flags(Value value) {
    if (value.kind() != Kind::enumeration) return false;
    const auto all = mapped(value.type().enumerators, [](const SchemaEnumerator& one) {
      return EnumeratorInfo{one.name, one.value};
    });
    const auto flags = value::flags_in(all, value.type().size, value.number().bits());
    const char* separator = "";
    for (const EnumeratorInfo* flag : flags) {
      out_ += std::exchange(separator, " | ");
      text::append_printable(out_, flag->name);
    }
    return !flags.empty();
  }

  void append_variant(Value variant) {
    const std::optional<std::uint32_t> index = alternative_of(variant);
    if (!index) return static_cast<void>(out_ += "(no value)");
    out_ += spell_member(variant.type().fields[*index].name);
    const Value held = variant.child(*index).child(0);
    const bool cannot_be_typed = held.kind() == Kind::pointer || held.kind() == Kind::opaque;
    if (is_marker(held.type()) || (for_editing_ && cannot_be_typed)) return;
    out_ += ' ';
    append(held, true);
  }

  // With what is left behind the first zero, since a change there is a change. An edit can type
  // only text that ends in zeros.
  bool append_letters(Value array, bool nested) {
    std::string_view letters(reinterpret_cast<const char*>(array.record()), array.length());
    letters = letters.substr(0, letters.find_last_not_of('\0') + 1);
    if (for_editing_ && letters.size() == array.length()) return false;
    append_text(letters, nested || (for_editing_ && text::trim(letters).starts_with('[')));
    return true;
  }

  void append_bits(Value bits) {
    out_ += "bits {";
    const char* separator = "";
    for (std::uint32_t i = 0; i < bits.child_count() && out_.size() <= limit_; ++i) {
      if (bits.child(i).number().bits() != 0)
        out_ += std::exchange(separator, ", ") + std::to_string(i);
    }
    out_ += '}';
  }

  void append_text(std::string_view text, bool nested) {
    // The slack keeps the last character whole until shorten() cuts it.
    if (text.size() > limit_) text = text.substr(0, limit_ + 4);
    const bool needs_quotes =
        nested || (for_editing_ && (text.starts_with('"') || text::printable(text) != text));
    if (needs_quotes) {
      out_ += text::quote(text);
    } else {
      text::append_printable(out_, text);
    }
  }

  void append_address(std::uint64_t address) {
    std::array<char, 16> digits;
    out_ += address == 0 ? "null" : "0x";
    if (address == 0) return;
    out_.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), address, 16).ptr);
  }

  std::size_t limit_;
  bool for_editing_;
  std::string out_;
  SharedWalk shared_;
};

}  // namespace

std::string value_text(Value value, std::size_t limit) {
  return ValuePrinter(limit, false).print(value);
}

std::string edit_text(Value value) { return ValuePrinter(no_text_limit, true).print(value); }

}  // namespace vitrine::analysis
