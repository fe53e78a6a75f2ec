// What a snapshot does not hold, such as a std::function. A tool that finds nothing must say that
// it could not look there.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "console/query/view.hpp"

namespace vitrine::analysis {

// Whether a type counts as recorded when all that is stored is the text of its to_string.
enum class OwnText : std::uint8_t { is_too_little, will_do };

[[nodiscard]] bool is_unrecorded(const SchemaType& type, OwnText text = OwnText::is_too_little);

// A class that is recorded, but as bytes, some of which belong to no field.
[[nodiscard]] bool has_unexplained_bytes(const SchemaType& type);

// A class whose listed fields leave room for other members, which its records lack.
[[nodiscard]] inline bool has_unlisted_members(const SchemaType& type) {
  return type.kind == Kind::structure && type.count != 0;
}

// The names of such parts, as a query spells them: "OnDeath.callback", or "part of Purse".
struct Unrecorded {
  std::vector<std::string> parts;

  void add(const Schema& schema, const Field& field, OwnText text = OwnText::is_too_little);
  // Of the components and relations of one entity.
  void add(const View& view, Row row);
  // Of every type that has values.
  void add(const View& view);
  void add(const Unrecorded& more);
  // For a search within values, to which bytes alone mean nothing: "the layout of Till".
  void add_unsearchable(const Schema& schema, const Field& field, OwnText text);
  void add_unsearchable(const View& view);
  // If the field leads to a shared object whose value no holder in the snapshot has.
  void add_stored_elsewhere(const View& excerpt, const Field& field);

  explicit operator bool() const { return !parts.empty(); }
  // "Brain.root and OnDeath.callback are not recorded"
  [[nodiscard]] std::string text() const;
};

// Whether the way to the field, in some entity, ends early at a shared object that the snapshot
// lacks, as a JSON file does whose first holder was cut out.
[[nodiscard]] bool meets_value_stored_elsewhere(const View& view, const Field& field);
// The same, or the field leads to such an object.
[[nodiscard]] bool lacks_value_stored_elsewhere(const View& view, const Field& field);
// Whether some entity has the field, whose path may have any_element.
[[nodiscard]] bool has_any_value(const View& view, const Field& field);

// Fails if what a sort or a histogram would read of the field is not recorded.
Status check_comparable(const View& view, const Field& field);

// "not recorded" or "not saved", and then why and what to write. Both are empty if all is well.
struct Shortcoming {
  std::string mark;
  std::string advice;
};
[[nodiscard]] Shortcoming shortcoming_of(const View& view, ComponentIndex component);

}  // namespace vitrine::analysis
