#include "editor/model/free_names.hpp"

#include <algorithm>

#include "base/text/decimal.hpp"

namespace vitrine::editing {

std::string FreeNames::take(const ObjectId& parent, const std::string& wanted) {
  if (wanted.empty()) return wanted;
  const auto [slot, added] = taken_.try_emplace(parent);
  Siblings& siblings = slot->second;
  if (added) siblings.present = names_under(parent);
  if (siblings.claim(wanted)) return wanted;
  const std::size_t last = wanted.find_last_not_of("0123456789");
  const bool numbered = last != wanted.npos && last + 1 < wanted.size() && wanted[last] == ' ';
  const std::string stem = (numbered ? wanted.substr(0, last) : wanted) + " ";
  const auto [counter, fresh] = siblings.counters.try_emplace(stem);
  if (fresh) counter->second.used = numbers_after(stem, siblings.present);
  for (auto& [number, used] = counter->second;;) {
    if (++number < used.size() && used[number]) continue;
    std::string name = stem + std::to_string(number);
    if (number < used.size() ? siblings.given.insert(name).second : siblings.claim(name))
      return name;
  }
}

// One question is answered sooner by a search than by sorting.
bool FreeNames::Siblings::claim(const std::string& name) {
  if (++questions == 2) std::sort(present.begin(), present.end());
  const bool found = questions == 1
                         ? std::find(present.begin(), present.end(), name) != present.end()
                         : std::binary_search(present.begin(), present.end(), name);
  return !found && given.insert(name).second;
}

// Enough of them that one is free.
std::vector<bool> FreeNames::numbers_after(std::string_view stem, const Names& names) {
  std::vector<bool> used(names.size() + 3);
  for (std::string_view name : names) {
    if (!name.starts_with(stem)) continue;
    name.remove_prefix(stem.size());
    std::size_t number = 0;
    if (text::read_number(name, number) && !name.starts_with('0') && number < used.size()) {
      used[number] = true;
    }
  }
  return used;
}

FreeNames::Names FreeNames::names_under(const ObjectId& parent) const {
  const std::vector<ObjectId> ids = scene_.children(parent);
  Names names;
  names.reserve(ids.size());
  const document::IdMap<document::Object>& all = scene_.document().objects;
  // For most of a scene, one walk is quicker than a search for each.
  if (parent.empty() && 4 * ids.size() > all.size()) {
    for (const auto& [id, object] : all) {
      if (object.parent.empty() && !document::is_part(id)) names.push_back(name_of(id, &object));
    }
  } else {
    for (const ObjectId& id : ids) names.push_back(name_of(id, scene_.document().find(id)));
  }
  return names;
}

std::string_view FreeNames::name_of(const ObjectId& id, const document::Object* object) const {
  if (object != nullptr && !object->name.empty()) return object->name;
  const std::optional<document::Node> node = scene_.node(id);
  return node ? node->name : std::string_view();
}

}  // namespace vitrine::editing
