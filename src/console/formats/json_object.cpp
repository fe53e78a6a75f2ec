#include "console/formats/json_object.hpp"

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "console/formats/json_text.hpp"
#include "console/formats/json_value_writer.hpp"

namespace vitrine::formats {

JsonObject& JsonObject::raw(std::string_view key, std::string json) {
  members_.push_back({json_string(key) + ": ", std::move(json)});
  return *this;
}

JsonObject& JsonObject::text(std::string_view key, std::string_view value) {
  return raw(key, json_string(value));
}

JsonObject& JsonObject::exact_text(std::string_view key, std::string_view value) {
  std::string json;
  append_json_text(json, value);
  return raw(key, json);
}

JsonObject& JsonObject::count(std::string_view key, std::uint64_t value) {
  return raw(key, std::to_string(value));
}

JsonObject& JsonObject::number(std::string_view key, double value) {
  std::string json;
  append_json_number(json, value);
  return raw(key, json);
}

JsonObject& JsonObject::texts(std::string_view key, const std::vector<std::string>& values) {
  return raw(key, '[' + text::join(mapped(values, json_string), ", ") + ']');
}

JsonObject& JsonObject::objects(std::string_view key, const std::vector<JsonObject>& values) {
  auto items = mapped(values, &JsonObject::line);
  raw(key, '[' + text::join(items, ", ") + ']');
  members_.back().objects = std::move(items);
  return *this;
}

std::string JsonObject::line() const {
  const auto parts = mapped(members_, [](const Member& one) { return one.key + one.value; });
  return '{' + text::join(parts, ", ") + '}';
}

std::string JsonObject::document() const {
  std::vector<std::string> parts;
  for (const Member& member : members_) {
    parts.push_back(member.key +
                    (member.objects.empty()
                         ? member.value
                         : "[\n    " + text::join(member.objects, ",\n    ") + "\n  ]"));
  }
  return "{\n  " + text::join(parts, ",\n  ") + "\n}\n";
}

std::string list_document(const std::vector<JsonObject>& objects) {
  std::string text;
  for (const JsonObject& object : objects)
    text += (text.empty() ? "[\n  " : ",\n  ") + object.line();
  return text.empty() ? "[]\n" : text + "\n]\n";
}

}  // namespace vitrine::formats
