#include "console/symbols/class_choice.hpp"

#include <algorithm>
#include <filesystem>

#include "base/lists.hpp"

namespace vitrine::symbols {
namespace {

using Candidates = std::vector<const ClassDefinition*>;

// Removes the first part of "file|function|place|build", and returns it.
std::string_view take_part(std::string_view& origin) {
  const std::string_view part = origin.substr(0, origin.find('|'));
  origin.remove_prefix(std::min(part.size() + 1, origin.size()));
  return part;
}

// An origin has only as many folders as set its file apart.
bool is_same_file(std::string_view whole, std::string_view end) {
  const auto normal = [](std::string_view path) {
    return '/' + std::filesystem::path(path).lexically_normal().relative_path().generic_string();
  };
  std::string ending = normal(end);
  while (ending.starts_with("/../")) ending.erase(0, 3);
  return normal(whole).ends_with(ending);
}

bool all_alike(const Candidates& candidates) {
  return std::ranges::all_of(candidates, [&](const ClassDefinition* one) {
    return one->layout->fingerprint == candidates.front()->layout->fingerprint;
  });
}

// Returns whether the origin named a file.
bool narrow_by_origin(std::string_view origin, Candidates& candidates) {
  const std::string_view file = take_part(origin);
  std::string_view function = take_part(origin);
  function = function.substr(0, function.find(' '));
  function.remove_prefix(function.rfind(':') + 1);
  if (!file.empty()) {
    std::erase_if(candidates, [&](const ClassDefinition* one) {
      return one->is_local && !is_same_file(one->source_file, file);
    });
  }
  // A candidate outside any function may be a template of a local type, and so stays.
  if (!function.empty() && !all_alike(candidates)) {
    std::erase_if(candidates, [&](const ClassDefinition* one) {
      return !one->function.empty() && !one->function.starts_with("operator") &&
             one->function != function;
    });
  }
  return !file.empty();
}

}  // namespace

ClassChoice choose_class(const Schema& schema, TypeIndex index,
                         std::span<const std::shared_ptr<const Symbols>> symbols) {
  const SchemaType& type = schema.types[index];
  Candidates candidates;
  const auto consider = [&](const Symbols& file, std::string_view name) {
    for (const ClassDefinition& definition : file.classes_named(name)) {
      const Layout& layout = *definition.layout;
      if (layout.size == type.memory_size && layout.kind == Kind::structure) {
        candidates.push_back(&definition);
      }
    }
  };
  for (const auto& file : symbols) consider(*file, type.name);
  const bool is_found_by_name = !candidates.empty();
  for (std::size_t at = 0; !is_found_by_name && at < symbols.size(); ++at) {
    for (const std::string_view name : symbols[at]->longer_names(type.name)) {
      if (first_with(schema.types, &SchemaType::name, name) == nullptr)
        consider(*symbols[at], name);
    }
  }
  if (candidates.empty()) return {};

  // If the game has more local types of this name than were found, some lack debug information.
  const auto in_game = std::ranges::count_if(schema.types, [&](const SchemaType& other) {
    return other.raw && other.memory_size == type.memory_size && other.name == type.name;
  });
  bool is_among_them = in_game <= std::ssize(candidates) ||
                       std::ranges::none_of(candidates, &ClassDefinition::is_local);
  const SchemaComponent* component = first_where(
      schema.components, [&](const auto& one) { return one.type == index && !one.origin.empty(); });
  if (component != nullptr) is_among_them |= narrow_by_origin(component->origin, candidates);

  if (candidates.empty()) return {};
  if (!is_among_them || !all_alike(candidates)) return {.has_namesakes = true};
  return {candidates.front()->layout};
}

}  // namespace vitrine::symbols
