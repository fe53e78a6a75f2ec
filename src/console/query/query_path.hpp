// Reads a path such as `game::Inventory.items[*].count` and looks up each of its names.
#pragma once

#include <cstdint>
#include <string>

#include "console/query/query_tokens.hpp"
#include "game/match/operand.hpp"

namespace vitrine::analysis {

// What a path names: the way there, and the Field that has its names.
class Subject {
 public:
  Subject(const View& view, ComponentIndex component)
      : field_(view.whole(component)), path_({view.schema(), field_.type}) {}

  [[nodiscard]] const Field& field() const { return field_; }
  [[nodiscard]] value::StoredType type() const { return path_.type(); }
  // The length of the field, rather than its value.
  [[nodiscard]] bool is_size() const { return path_.is_size(); }
  [[nodiscard]] Operand operand() const;

  // Each fails as that step of a Path does. Only element 0 can be entered in an optional.
  Status enter_field(std::string_view name);
  Status enter_element(std::uint32_t index);
  // Of a map, it leads on to the value.
  Status enter_key(const ElementKey& key);
  // The step must suit the type.
  [[nodiscard]] Subject child(std::uint32_t step) const;
  // What an optional holds; any other field as it is.
  [[nodiscard]] Subject through_optionals() const;
  // The one value that it comes down to, through optionals and structures of one field.
  [[nodiscard]] Subject single_value() const;

  // The tokens to point at when it is wrong.
  const Token* first = nullptr;
  const Token* last = nullptr;

 private:
  Field field_;
  value::StoredPath path_;
};

// Reads a component and the `.field`, `[2]`, `[*]` and `.size` that follow it.
[[nodiscard]] Subject read_path(const View& view, TokenCursor& tokens,
                                Globals globals = Globals::left_out);

}  // namespace vitrine::analysis
