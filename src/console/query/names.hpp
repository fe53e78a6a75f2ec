// How queries and column headers spell a schema's components.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/letters.hpp"
#include "game/match/row_index.hpp"

namespace vitrine::analysis {

[[nodiscard]] constexpr bool is_name_start(char letter) {
  return text::is_letter(letter) || letter == '_' || static_cast<unsigned char>(letter) >= 0x80;
}
using text::is_digit;
[[nodiscard]] constexpr bool is_name_part(char letter) {
  return is_name_start(letter) || is_digit(letter);
}

// A word that a query reads as a value, such as "true" or "nan".
[[nodiscard]] bool is_value_word(std::string_view word);
// As it is if the query language can read it so, and otherwise in backticks.
[[nodiscard]] std::string spell_type(std::string_view name);
[[nodiscard]] std::string spell_member(std::string_view name);
// A run-time tag's number or name, as it goes into tag().
[[nodiscard]] std::string spell_tag(const SchemaComponent& tag);
[[nodiscard]] std::string spell_resource(const SchemaComponent& resource);

// Whether a name may be that of a resource or an event, and whether that comes before a component
// of the same name. `resource(Clock)` is marked as the resource.
enum class Globals : std::uint8_t { left_out, if_marked, last, first };

// The schema must outlive it.
class Names {
 public:
  explicit Names(const RowIndex& index);

  // With as few namespaces as keep it unambiguous; and with all of them.
  [[nodiscard]] const std::string& label(ComponentIndex component) const;
  [[nodiscard]] const std::string& key(ComponentIndex component) const;
  // Of a component of any role; one that entities can have comes before a resource or an event.
  [[nodiscard]] std::optional<ComponentIndex> find_spelled(const std::string& label_or_key) const;

  // The components and relations with this name; or failing that, those whose name ends in it after
  // a "::". With `global`, the resources and events instead.
  [[nodiscard]] std::span<const ComponentIndex> resolve(std::string_view name,
                                                        bool global = false) const;

 private:
  struct Entry {
    std::string label;
    std::string key;
  };

  void spell(ComponentIndex component, ComponentIndex relation);

  const Schema* schema_;
  std::vector<Entry> entries_;
  // What resolve() answers, without and with `global`.
  std::array<std::unordered_map<std::string_view, std::vector<ComponentIndex>>, 2> by_ending_;
};

}  // namespace vitrine::analysis
