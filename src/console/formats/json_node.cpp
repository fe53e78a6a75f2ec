#include "console/formats/json_node.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "base/text/decimal.hpp"
#include "base/text/text.hpp"

namespace vitrine::formats {

std::string JsonNode::path() const {
  if (parent_ == nullptr) return {};
  const std::string above = parent_->path();
  if (index_) return above + '[' + std::to_string(*index_) + ']';
  return above + (above.empty() ? "" : ".") + text::printable(key_);
}

void JsonNode::fail(const std::string& why) const {
  throw Error{parent_ == nullptr ? why : "at " + path() + ": " + why};
}

void JsonNode::fail_expecting(const std::string& what) const {
  std::string found = element_.is_object()  ? "an object"
                      : element_.is_array() ? "a list"
                                            : text::printable(simdjson::minify(element_));
  text::shorten(found, 60);
  fail("expected " + what + ", but found " + found);
}

simdjson::dom::array JsonNode::array() const {
  simdjson::dom::array list;
  if (element_.get(list) != simdjson::SUCCESS) fail_expecting("a list");
  return list;
}

simdjson::dom::object JsonNode::object() const {
  simdjson::dom::object members;
  if (element_.get(members) != simdjson::SUCCESS) fail_expecting("an object");
  return members;
}

std::optional<JsonNode> JsonNode::find(std::string_view key) const {
  for (const auto& member : object()) {
    if (member.key == key) return JsonNode(member.value, this, member.key);
  }
  return std::nullopt;
}

JsonNode JsonNode::operator[](std::string_view key) const {
  if (const std::optional<JsonNode> member = find(key)) return *member;
  fail("the key " + text::quote(key) + " is missing");
}

void JsonNode::check_members(std::size_t expected, std::span<const std::string> known) const {
  if (object().size() == expected) return;
  std::unordered_set<std::string_view> allowed{"entity", "target", "$text", "$bytes"};
  allowed.insert(known.begin(), known.end());
  for (const auto& member : object()) {
    if (!allowed.contains(member.key)) {
      fail("the key " + text::quote(member.key) + " does not belong here");
    }
  }
  fail("a key is repeated or out of place");
}

std::size_t JsonNode::size() const {
  // The parser's own count stops at 2^24 - 1.
  std::size_t count = 0;
  for ([[maybe_unused]] const simdjson::dom::element item : array()) ++count;
  return count;
}

bool JsonNode::boolean() const {
  bool value = false;
  if (element_.get(value) != simdjson::SUCCESS) fail_expecting("true or false");
  return value;
}

std::string_view JsonNode::string() const {
  std::string_view value;
  if (element_.get(value) != simdjson::SUCCESS) fail_expecting("a string");
  return value;
}

std::string JsonNode::text() const {
  if (!element_.is_object()) return std::string(string());
  const std::string quoted = '"' + std::string((*this)["$escaped"].string()) + '"';
  std::string_view rest = quoted;
  Result<std::string> bytes = text::take_quoted(rest);
  if (!bytes) fail(bytes.error().message);
  if (!rest.empty()) fail("a quote in \"$escaped\" needs a backslash");
  return std::move(*bytes);
}

std::vector<std::byte> JsonNode::hex() const {
  const std::string_view digits = string();
  if (digits.size() % 2 != 0) fail_expecting("an even number of hex digits");
  std::vector<std::byte> bytes(digits.size() / 2);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    unsigned char byte = 0;
    if (!text::read_number(digits.substr(2 * i, 2), byte, 16)) fail_expecting("hex digits");
    bytes[i] = std::byte{byte};
  }
  return bytes;
}

Entity JsonNode::entity() const {
  const std::optional<Entity> value = is_string() ? text::parse_entity(string()) : std::nullopt;
  if (!value) fail_expecting("an entity, such as \"#42\"");
  return *value;
}

Number JsonNode::number() const {
  switch (element_.type()) {
    case simdjson::dom::element_type::INT64:
      return Number(element_.get_int64().value_unsafe());
    case simdjson::dom::element_type::UINT64:
      return Number(element_.get_uint64().value_unsafe());
    case simdjson::dom::element_type::DOUBLE:
      return Number(element_.get_double().value_unsafe());
    default:
      if (is_string()) {
        if (const auto parsed = text::parse_number(string())) return *parsed;
      }
      fail_expecting("a number");
  }
}

Number JsonNode::exact_number() const {
  const Number written = number();
  if (written.may_lack_digits() && written.to_integer())
    fail_expecting("a large integer with all its digits");
  return written;
}

std::uint64_t JsonNode::natural(std::uint64_t max) const {
  const std::optional<std::uint64_t> whole = exact_number().to<std::uint64_t>();
  if (!whole || *whole > max) fail_expecting("a whole number from 0 to " + number_text(max));
  return *whole;
}

std::size_t JsonNode::one_of(std::span<const std::string_view> names) const {
  const auto found = std::find(names.begin(), names.end(), string());
  if (found == names.end()) {
    fail_expecting("one of " +
                   text::join(std::vector<std::string>(names.begin(), names.end()), ", "));
  }
  return static_cast<std::size_t>(found - names.begin());
}

JsonNode JsonMembers::operator[](std::string_view key) {
  constexpr std::size_t few = 32;
  if (next_ != object_.end() && next_.key_equals(key)) {
    const simdjson::dom::key_value_pair member = *next_;
    ++next_;
    return {member.value, &node_, member.key};
  }
  if (by_key_.empty() && object_.size() > few) {
    for (const auto& member : object_) by_key_.emplace(member.key, member.value);
  }
  const auto found = by_key_.find(key);
  return found != by_key_.end() ? JsonNode(found->second, &node_, found->first) : node_[key];
}

}  // namespace vitrine::formats
