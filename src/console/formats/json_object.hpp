#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::formats {

// Builds a JSON object, with its keys in the order given.
class JsonObject {
 public:
  JsonObject& text(std::string_view key, std::string_view value);
  // As append_json_text(), which loses no byte.
  JsonObject& exact_text(std::string_view key, std::string_view value);
  JsonObject& count(std::string_view key, std::uint64_t value);
  JsonObject& flag(std::string_view key, bool value) { return raw(key, value ? "true" : "false"); }
  JsonObject& number(std::string_view key, double value);
  JsonObject& texts(std::string_view key, const std::vector<std::string>& values);
  JsonObject& objects(std::string_view key, const std::vector<JsonObject>& values);
  JsonObject& raw(std::string_view key, std::string json);

  [[nodiscard]] std::string line() const;
  // With a line for each member, and for each object of a list.
  [[nodiscard]] std::string document() const;

 private:
  struct Member {
    std::string key;
    std::string value;
    std::vector<std::string> objects;
  };

  std::vector<Member> members_;
};

// A list, with a line for each object.
[[nodiscard]] std::string list_document(const std::vector<JsonObject>& objects);

}  // namespace vitrine::formats
