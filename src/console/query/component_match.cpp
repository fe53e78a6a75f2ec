#include "console/query/component_match.hpp"

#include <map>
#include <string>
#include <utility>

#include "console/query/names.hpp"

namespace vitrine::analysis {

std::vector<ComponentMatch> match_components(const View& before, const View& after) {
  std::vector<ComponentMatch> matches;
  std::map<std::pair<Role, std::string>, std::size_t> places;
  const auto add = [&](const View& view, std::optional<ComponentIndex> ComponentMatch::*side) {
    for (ComponentIndex i = 0; i < view.schema().components.size(); ++i) {
      if (view.relation_of(i) != i) continue;
      const SchemaComponent& component = view.schema().components[i];
      const Role role = is_relation(component.role) ? Role::relation : component.role;
      const std::string name = role == Role::tag ? view.label(i) : component.name;
      const auto [place, added] = places.emplace(std::pair(role, name), matches.size());
      if (added) matches.push_back({.role = role});
      matches[place->second].*side = i;
    }
  };
  add(after, &ComponentMatch::after);
  add(before, &ComponentMatch::before);
  return matches;
}

}  // namespace vitrine::analysis
