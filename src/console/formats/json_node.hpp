// A JSON value that knows its place in the document, so that an error can name it.
#pragma once

#include <vitrine/entity.hpp>
#include <vitrine/status.hpp>

#include <simdjson.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/text/numbers.hpp"

namespace vitrine::formats {

// A node must not outlive its parent. Whatever fails throws an Error, which never leaves the
// module.
class JsonNode {
 public:
  explicit JsonNode(simdjson::dom::element root) : element_(root) {}

  [[noreturn]] void fail(const std::string& why) const;
  [[noreturn]] void fail_expecting(const std::string& what) const;

  [[nodiscard]] bool is_null() const { return element_.is_null(); }
  [[nodiscard]] bool is_string() const { return element_.is_string(); }
  [[nodiscard]] bool is_object() const { return element_.is_object(); }
  [[nodiscard]] bool is_text() const { return is_string() || is_object(); }

  [[nodiscard]] std::optional<JsonNode> find(std::string_view key) const;
  [[nodiscard]] JsonNode operator[](std::string_view key) const;
  // Fails unless the object has `expected` members; then it names one that is not among `known`.
  void check_members(std::size_t expected, std::span<const std::string> known) const;

  [[nodiscard]] std::size_t size() const;
  template <class Visit>
  void for_each(const Visit& visit) const {
    std::size_t index = 0;
    for (const simdjson::dom::element item : array()) visit(JsonNode(item, this, {}, index++));
  }
  // Does nothing if there is no such member.
  template <class Visit>
  void for_each_in(std::string_view key, const Visit& visit) const {
    if (const std::optional<JsonNode> list = find(key)) list->for_each(visit);
  }

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string_view string() const;
  [[nodiscard]] std::string text() const;  // a string, or {"$escaped": ...}
  [[nodiscard]] std::vector<std::byte> hex() const;
  [[nodiscard]] Entity entity() const;
  [[nodiscard]] Number number() const;  // also from a string
  // For an integer: it refuses one that a tool which holds numbers as doubles may have rounded.
  [[nodiscard]] Number exact_number() const;
  [[nodiscard]] std::uint64_t natural(std::uint64_t max = UINT64_MAX) const;
  [[nodiscard]] std::size_t one_of(std::span<const std::string_view> names) const;

 private:
  friend class JsonMembers;

  JsonNode(simdjson::dom::element element, const JsonNode* parent, std::string_view key,
           std::optional<std::size_t> index = {})
      : element_(element), parent_(parent), key_(key), index_(index) {}

  [[nodiscard]] simdjson::dom::array array() const;
  [[nodiscard]] simdjson::dom::object object() const;
  [[nodiscard]] std::string path() const;

  simdjson::dom::element element_;
  const JsonNode* parent_ = nullptr;
  std::string_view key_;
  std::optional<std::size_t> index_;
};

// For taking every member of an object, which JsonNode::operator[] would do in quadratic time.
class JsonMembers {
 public:
  explicit JsonMembers(const JsonNode& node)
      : node_(node), object_(node.object()), next_(object_.begin()) {}

  [[nodiscard]] JsonNode operator[](std::string_view key);

 private:
  const JsonNode& node_;
  simdjson::dom::object object_;
  simdjson::dom::object::iterator next_;
  std::unordered_map<std::string_view, simdjson::dom::element> by_key_;  // once out of order
};

}  // namespace vitrine::formats
