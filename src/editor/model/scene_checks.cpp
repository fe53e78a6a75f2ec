// An edit is checked as a whole, at its end: a setter may refuse the values along the way.
#include <algorithm>

#include "editor/model/component_lists.hpp"

namespace vitrine::editing {
namespace {

std::vector<document::Field> lines_as_loaded(const Scene& scene, const ObjectId& id,
                                             const ComponentKey& key) {
  const Components own = scene.own_components(id);
  std::vector<document::Field> fields;
  for (const Components& layer : {below_own(scene, id, own), own}) {
    if (const document::Component* lines = find_component(layer, key))
      fields.insert(fields.end(), lines->fields.begin(), lines->fields.end());
    fields.emplace_back();  // The end of this layer.
  }
  return fields;
}

bool same_line(const document::Field& a, const document::Field& b) {
  return a.path == b.path && a.value == b.value;
}

}  // namespace

void Scene::check_afterwards(const ObjectId& id, const std::string& type, const ObjectId& target) {
  const ComponentType* known = catalog_->find(type, role_of(id, target));
  if (!checker_ || known == nullptr || !known->may_refuse) return;
  if (const auto [entry, is_new] = unchecked_.try_emplace({id, known->written, target}); is_new)
    entry->second = lines_as_loaded(*this, id, {known->written, target});
}

Status Scene::check_edit() {
  std::map<std::pair<std::string, Role>, ValueCheck> checks;
  for (auto& [place, before] : unchecked_) {
    const auto& [id, type, target] = place;
    Trial trial{std::move(before), lines_as_loaded(*this, id, {type, target})};
    if (std::ranges::equal(trial.before, trial.after, same_line)) continue;
    const Role role = role_of(id, target);
    checks.try_emplace({type, role}, ValueCheck{catalog_->find(type, role)->name, type, role})
        .first->second.trials.push_back(std::move(trial));
  }
  for (auto& [type, check] : checks) {
    if (Status taken = checker_(std::move(check)); !taken) return taken;
  }
  return {};
}

}  // namespace vitrine::editing
