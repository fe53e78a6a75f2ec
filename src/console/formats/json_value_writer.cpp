#include "console/formats/json_value_writer.hpp"

#include <algorithm>
#include <cmath>

#include "base/text/text.hpp"
#include "console/formats/json_text.hpp"
#include "console/query/number_layout.hpp"
#include "console/query/value_text.hpp"

namespace vitrine::formats {
namespace {

// The only float whose shortest text, read as a double and then narrowed, gives its neighbour.
constexpr float rounds_twice = 7.038531e-26F;

void append_nan(std::string& out, analysis::Value value) {
  const analysis::NumberLayout layout{analysis::NumberLayout::Form::real, value.type().size};
  const std::uint64_t bits = layout.bits(value.record());
  const std::uint64_t usual = layout.width == 4 ? 0x7FC0'0000 : 0x7FF8'0000'0000'0000;
  if ((bits & ~layout.sign_bit()) == usual) {
    out += bits == usual ? "\"nan\"" : "\"-nan\"";
    return;
  }
  std::vector<std::byte> bytes(value.record(), value.record() + layout.width);
  std::reverse(bytes.begin(), bytes.end());
  out += "\"nan:0x" + text::hex_text(bytes) + '"';
}

// Its name, unless that would not lead back to its number.
void append_enum(std::string& out, analysis::Value value) {
  const analysis::Number number = value.number();
  const SchemaEnumerator* named = analysis::find_enumerator(value.type(), number);
  if (named != nullptr && text::is_utf8(named->name) &&
      analysis::parse_enumerator(value.schema(), value.type(), named->name) == number) {
    append_json_string(out, named->name);
  } else {
    analysis::append_number(out, number);
  }
}

}  // namespace

void append_json_number(std::string& out, double value) {
  if (std::isfinite(value)) return analysis::append_number(out, value);
  append_json_string(out, analysis::number_text(value));
}

void JsonValueWriter::append(std::string& out, analysis::Value value) const {
  switch (value.kind()) {
    case Kind::boolean:
      out += value.number().bits() != 0 ? "true" : "false";
      return;
    case Kind::character:
    case Kind::string:
      return append_text(out, *value.text());
    case Kind::float32:
    case Kind::float64:
      return append_real(out, value);
    case Kind::enumeration:
      return append_enum(out, value);
    case Kind::entity:
    case Kind::pointer:
      return append_json_string(out, analysis::value_text(value));
    case Kind::opaque:
    case Kind::structure:
      return append_object(out, value);
    case Kind::array:
    case Kind::vector:
    case Kind::optional:
      return append_list(out, value);
    default:
      return analysis::append_number(out, value.number());
  }
}

void JsonValueWriter::append_text(std::string& out, std::string_view text) const {
  (exact_ ? append_json_text : append_json_string)(out, text);
}

void JsonValueWriter::append_real(std::string& out, analysis::Value value) const {
  const double wide = value.number().to_double();
  if (exact_ && std::isnan(wide)) return append_nan(out, value);
  if (value.kind() == Kind::float64 || !std::isfinite(wide) || std::abs(wide) == rounds_twice) {
    return append_json_number(out, wide);
  }
  analysis::append_number(out, static_cast<float>(wide));
}

void JsonValueWriter::append_object(std::string& out, analysis::Value value) const {
  const ObjectShape& shape = shapes_[value.type_index()];
  if (!exact_ && shape.keys.empty() && !analysis::is_marker(value.type())) {
    if (const auto text = value.text()) return append_json_string(out, *text);
    return append_json_string(out, analysis::value_text(value, analysis::no_text_limit));
  }
  const char* separator = "";
  const auto begin_member = [&](std::string_view key) {
    out += std::exchange(separator, ", ");
    append_json_string(out, key);
    out += ": ";
  };
  out += '{';
  for (std::uint32_t i = 0; i < shape.keys.size(); ++i) {
    begin_member(shape.keys[i]);
    append(out, value.child(i));
  }
  if (exact_ && value.text()) {
    begin_member("$text");
    append_text(out, *value.text());
  }
  const auto holds_data = [&](const auto& gap) {
    return std::any_of(value.record() + gap.first, value.record() + gap.second,
                       [](std::byte byte) { return byte != std::byte{0}; });
  };
  if (exact_ &&
      (value.type().raw || std::any_of(shape.gaps.begin(), shape.gaps.end(), holds_data))) {
    begin_member("$bytes");
    out += '"';
    for (const auto& [first, end] : shape.gaps) {
      out += text::hex_text({value.record() + first, end - first});
    }
    out += '"';
  }
  out += '}';
}

void JsonValueWriter::append_list(std::string& out, analysis::Value value) const {
  const std::uint32_t count = value.child_count();
  if (value.kind() == Kind::optional) {
    if (count == 0) {
      out += "null";
      return;
    }
    // An optional inside an optional goes in brackets, since null would fit either.
    if (value.child(0).kind() != Kind::optional) return append(out, value.child(0));
  }
  out += '[';
  for (std::uint32_t i = 0; i < count; ++i) {
    if (i != 0) out += ", ";
    append(out, value.child(i));
  }
  out += ']';
}

}  // namespace vitrine::formats
