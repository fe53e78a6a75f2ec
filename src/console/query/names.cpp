#include "console/query/names.hpp"

#include <algorithm>
#include <array>

#include "base/text/text.hpp"

namespace vitrine::analysis {
namespace {

bool is_plain_word(std::string_view word) {
  return !word.empty() && is_name_start(word[0]) &&
         std::all_of(word.begin(), word.end(), is_name_part) && word != "and" && word != "or" &&
         word != "not" && text::printable(word) == word;
}

// Words joined by "::" or by single spaces, such as "game::Health" or "unsigned int".
bool is_plain_type(std::string_view name) {
  for (;;) {
    const std::size_t end = name.find_first_of(": ");
    if (!is_plain_word(name.substr(0, end))) return false;
    if (end == std::string_view::npos) return true;
    name.remove_prefix(end);
    if (name[0] == ':' && !name.starts_with("::")) return false;
    name.remove_prefix(name[0] == ':' ? 2 : 1);
  }
}

// "a::B<c::D>" gives "B<c::D>", then itself.
std::vector<std::string_view> endings_of(std::string_view name) {
  constexpr std::size_t most = 16;
  std::vector<std::string_view> endings;
  int depth = 0;
  for (std::size_t i = name.size(); i-- > 1 && endings.size() < most;) {
    if (name[i] == '>' || name[i] == ')') ++depth;
    if (name[i] == '<' || name[i] == '(') --depth;
    if (depth == 0 && name[i] == ':' && name[i - 1] == ':') endings.push_back(name.substr(i + 1));
  }
  endings.push_back(name);
  return endings;
}

}  // namespace

bool is_value_word(std::string_view word) {
  constexpr std::array<std::string_view, 6> words{"true", "false", "none", "null", "nan", "inf"};
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::string spell_type(std::string_view name) {
  return is_plain_type(name) && !is_value_word(name) ? std::string(name) : text::quote(name, '`');
}

std::string spell_member(std::string_view name) {
  return is_plain_word(name) ? std::string(name) : text::quote(name, '`');
}

std::string spell_tag(const SchemaComponent& tag) {
  if (tag.tag_number) return std::to_string(*tag.tag_number);
  return is_plain_word(tag.name) ? tag.name : text::quote(tag.name);
}

std::string spell_resource(const SchemaComponent& resource) {
  return "resource(" + spell_type(resource.name) + ")";
}

Names::Names(const RowIndex& index)
    : schema_(&index.schema()), entries_(schema_->components.size()) {
  for (ComponentIndex i = 0; i < entries_.size(); ++i) {
    const SchemaComponent& component = schema_->components[i];
    if (component.role == Role::tag || index.relation_of(i) != i) continue;
    for (const std::string_view ending : endings_of(component.name)) {
      std::vector<ComponentIndex>& meant = by_ending_[is_global(component.role)][ending];
      const bool exact = ending.size() == component.name.size();
      const bool others_exact = !meant.empty() && schema_->components[meant[0]].name == ending;
      if (exact && !others_exact) meant.clear();
      if (exact || !others_exact) meant.push_back(i);
    }
  }
  for (ComponentIndex i = 0; i < entries_.size(); ++i) spell(i, index.relation_of(i));
}

void Names::spell(ComponentIndex index, ComponentIndex relation) {
  const SchemaComponent& component = schema_->components[index];
  Entry& entry = entries_[index];
  if (component.role == Role::tag) {
    entry.label = entry.key = "tag(" + spell_tag(component) + ")";
    return;
  }
  const auto is_shadowed = [&](std::string_view name) {
    return component.role == Role::resource && !resolve(name).empty();
  };
  entry.label = entry.key = spell_type(component.name);
  if (is_shadowed(component.name)) entry.label = entry.key = spell_resource(component);
  // "string" would not read as the C++ type.
  if (!component.name.starts_with("std::")) {
    for (const std::string_view ending : endings_of(component.name)) {
      const std::span<const ComponentIndex> meant = resolve(ending, is_global(component.role));
      if (meant.size() != 1 || meant[0] != relation || is_shadowed(ending)) continue;
      entry.label = spell_type(ending);
      break;
    }
  }
  if (component.role == Role::group) {
    entry.label += "(" + to_string(component.target) + ")";
    entry.key += "(" + to_string(component.target) + ")";
  }
}

const std::string& Names::label(ComponentIndex component) const {
  return entries_[component].label;
}

const std::string& Names::key(ComponentIndex component) const { return entries_[component].key; }

std::optional<ComponentIndex> Names::find_spelled(const std::string& label_or_key) const {
  std::optional<ComponentIndex> found;
  for (ComponentIndex i = 0; i < entries_.size(); ++i) {
    if (entries_[i].key != label_or_key && entries_[i].label != label_or_key) continue;
    if (!is_global(schema_->components[i].role)) return i;
    if (!found) found = i;
  }
  return found;
}

std::span<const ComponentIndex> Names::resolve(std::string_view name, bool global) const {
  const auto found = by_ending_[global].find(name);
  if (found == by_ending_[global].end()) return {};
  return found->second;
}

}  // namespace vitrine::analysis
