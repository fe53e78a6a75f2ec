#include "console/formats/json_value_writer.hpp"

#include <algorithm>
#include <cmath>

#include "base/text/text.hpp"
#include "console/formats/json_text.hpp"
#include "console/query/value_text.hpp"

namespace vitrine::formats {
namespace {

// The only float whose shortest text, read as a double and then narrowed, gives its neighbour.
constexpr float rounds_twice = 7.038531e-26F;

void append_nan(std::string& out, analysis::Value value) {
  const std::size_t width = value.type().size;
  std::uint64_t bits = 0;
  std::memcpy(&bits, value.record(), width);
  const std::uint64_t usual = width == 4 ? 0x7FC0'0000 : 0x7FF8'0000'0000'0000;
  if (bits == usual || bits == (usual | std::uint64_t{1} << (8 * width - 1))) {
    out += bits == usual ? "\"nan\"" : "\"-nan\"";
    return;
  }
  std::vector<std::byte> bytes(value.record(), value.record() + width);
  std::reverse(bytes.begin(), bytes.end());
  out += "\"nan:0x" + text::hex_text(bytes) + '"';
}

// Its name, unless that would not lead back to its number.
void append_enum(std::string& out, analysis::Value value) {
  const Number number = value.number();
  const SchemaEnumerator* named = analysis::enumerator_of(value);
  if (named != nullptr && text::is_utf8(named->name) &&
      number_named(value.typed(), named->name) == number) {
    append_json_string(out, named->name);
  } else {
    append_number(out, number);
  }
}

}  // namespace

void append_json_number(std::string& out, double value) {
  if (std::isfinite(value)) return append_number(out, value);
  append_json_string(out, number_text(value));
}

void JsonValueWriter::append(std::string& out, analysis::Value value) const {
  shared_ = {};
  start_ = out.size();
  append_part(out, value);
}

void JsonValueWriter::append_part(std::string& out, analysis::Value value) const {
  if (exact_ && value.type().form == Form::shared) return append_shared(out, value);
  if (exact_) return visit_kind(value.kind(), *this, out, value);
  shared_.enter(value, out.size() - start_, [&](analysis::Value whole) {
    if (analysis::is_stored_elsewhere(whole))
      return append_json_string(out, shared_.in_place_of(whole));
    if (is_owning_pointer(whole.type().form)) return optional(out, whole);
    visit_kind(whole.kind(), *this, out, whole);
  });
}

// The identity is a string, since a tool that holds numbers as doubles could round it.
void JsonValueWriter::append_shared(std::string& out, analysis::Value value) const {
  if (value.identity() == 0 && value.length() == 0) return static_cast<void>(out += "null");
  out += "{\"$shared\": \"" + std::to_string(value.identity()) + '"';
  if (value.length() != 0) visit_kind(value.kind(), *this, out += ", \"value\": ", value);
  out += '}';
}

void JsonValueWriter::scalar(std::string& out, analysis::Value value) const {
  const Kind kind = value.kind();
  if (is_floating(kind)) return append_real(out, value);
  if (kind == Kind::character) return string(out, value);
  if (kind == Kind::enumeration) return append_enum(out, value);
  if (kind == Kind::entity) return append_json_string(out, to_string(value.entity()));
  if (kind != Kind::boolean) return append_number(out, value.number());
  out += value.number().bits() != 0 ? "true" : "false";
}

void JsonValueWriter::string(std::string& out, analysis::Value value) const {
  (exact_ ? append_json_text : append_json_string)(out, *value.text());
}

void JsonValueWriter::opaque(std::string& out, analysis::Value value) const {
  if (value.kind() != Kind::pointer) return structure(out, value);
  append_json_string(out, analysis::value_text(value));
}

void JsonValueWriter::append_real(std::string& out, analysis::Value value) const {
  const double wide = value.number().to_double();
  if (exact_ && std::isnan(wide)) return append_nan(out, value);
  if (value.kind() == Kind::float64 || !std::isfinite(wide) || std::abs(wide) == rounds_twice) {
    return append_json_number(out, wide);
  }
  append_number(out, static_cast<float>(wide));
}

void JsonValueWriter::structure(std::string& out, analysis::Value value) const {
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
    if (!exact_ && value.type().form == Form::variant && value.child(i).length() == 0) continue;
    begin_member(shape.keys[i]);
    append_part(out, value.child(i));
  }
  if (exact_ && value.text()) {
    begin_member("$text");
    string(out, value);
  }
  const auto holds_data = [&](const auto& gap) {
    return std::any_of(value.record() + gap.first, value.record() + gap.second,
                       [](std::byte byte) { return byte != std::byte{0}; });
  };
  if (exact_ && (value.type().raw || std::ranges::any_of(shape.gaps, holds_data))) {
    begin_member("$bytes");
    out += '"';
    for (const auto& [first, end] : shape.gaps) {
      out += text::hex_text({value.record() + first, end - first});
    }
    out += '"';
  }
  out += '}';
}

void JsonValueWriter::optional(std::string& out, analysis::Value value) const {
  if (value.length() == 0) {
    out += "null";
    return;
  }
  may_be_null(value.child(0).type()) ? list(out, value) : append_part(out, value.child(0));
}

void JsonValueWriter::list(std::string& out, analysis::Value value) const {
  const auto elements = value.elements();
  out += '[';
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (i != 0) out += ", ";
    append_part(out, elements[i]);
  }
  out += ']';
}

}  // namespace vitrine::formats
