#include "console/query/value_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/text/text.hpp"
#include "console/query/names.hpp"

namespace vitrine::analysis {
namespace {

class ValuePrinter {
 public:
  ValuePrinter(std::size_t limit, bool for_editing) : limit_(limit), for_editing_(for_editing) {}

  std::string print(Value value) && {
    if (value) append(value, false);
    text::shorten(out_, limit_);
    return std::move(out_);
  }

 private:
  void append(Value value, bool nested) {
    const std::optional<std::string_view> text = value.text();
    if (text && !(for_editing_ && value.child_count() != 0)) return append_text(*text, nested);
    switch (value.kind()) {
      case Kind::opaque:
        return append_opaque(value);
      case Kind::structure:
        return append_fields(value);
      case Kind::array:
      case Kind::vector:
        return append_elements(value);
      case Kind::optional:
        if (value.child_count() != 0) return append(value.child(0), nested || for_editing_);
        out_ += "none";
        return;
      default:
        return append_scalar(value);
    }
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

  void append_scalar(Value value) {
    if (value.kind() == Kind::entity) {
      out_ += to_string(value.entity());
    } else if (value.kind() == Kind::float32) {
      append_number(out_, load<float>(value.record()));
    } else if (value.kind() == Kind::boolean) {
      out_ += value.number().bits() != 0 ? "true" : "false";
    } else if (value.kind() == Kind::pointer) {
      append_address(value.number().bits());
    } else if (const SchemaEnumerator* named = find_enumerator(value.type(), value.number())) {
      text::append_printable(out_, named->name);
    } else {
      append_number(out_, value.number());
    }
  }

  void append_address(std::uint64_t address) {
    std::array<char, 16> digits;
    out_ += address == 0 ? "null" : "0x";
    if (address == 0) return;
    out_.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), address, 16).ptr);
  }

  void append_opaque(Value value) {
    out_ += '(';
    text::append_printable(out_, value.type().name);
    out_ += ", " + text::bytes_text(value.type().memory_size);
    if (const std::span<const std::byte> raw = value.raw(); !raw.empty()) {
      out_ += ": " + text::hex_text(raw.first(std::min(raw.size(), limit_)));
    }
    out_ += ')';
  }

  void append_fields(Value value) {
    out_ += '{';
    const char* separator = "";
    for (std::uint32_t i = 0; i < value.child_count() && out_.size() <= limit_; ++i) {
      const SchemaField& field = value.type().fields[i];
      const Kind kind = value.child(i).kind();
      if (for_editing_ && (field.read_only || kind == Kind::pointer || kind == Kind::opaque)) {
        continue;
      }
      out_ += std::exchange(separator, ", ");
      out_ += spell_member(field.name) + ": ";
      append(value.child(i), true);
    }
    out_ += '}';
  }

  void append_elements(Value value) {
    const std::uint32_t count = value.child_count();
    out_ += '[';
    for (std::uint32_t i = 0; i < count && out_.size() <= limit_; ++i) {
      if (i != 0) out_ += ", ";
      append(value.child(i), true);
    }
    out_ += ']';
  }

  std::size_t limit_;
  bool for_editing_;
  std::string out_;
};

}  // namespace

std::string value_text(Value value, std::size_t limit) {
  return ValuePrinter(limit, false).print(value);
}

std::string edit_text(Value value) { return ValuePrinter(no_text_limit, true).print(value); }

}  // namespace vitrine::analysis
