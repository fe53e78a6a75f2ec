#include "game/ecs/storage/component_registry.hpp"
#include "game/value/walks.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

constexpr TypeInfo tag_type{
    .name = "tag", .size = 1, .kind = Kind::structure, .empty = true, .trivial = true};

}  // namespace

Component& ComponentRegistry::add_unnamed(const TypeInfo& type, Role role,
                                          const ComponentOptions& options) {
  if (free_ids_.empty()) {
    free_ids_.push_back(static_cast<std::uint32_t>(by_id_.size()));
    by_id_.emplace_back();
  }
  const std::uint32_t id = free_ids_.back();
  free_ids_.pop_back();
  by_id_[id] = std::make_unique<Component>();
  side_storage_sorted_ = false;
  name_order_.clear();

  Component& component = *by_id_[id];
  component.id = id;
  component.size = static_cast<std::uint32_t>(stored_size(type));
  component.role = role;
  component.plain = type.trivial;
  component.type = &type;
  component.options = options;
  component.renamed_from = options.renamed_from;
  component.options.renamed_from = component.renamed_from;
  component.holds_entities = value::holds_entities(type);
  component.holds_refs = value::holds_refs(type);

  if (role == Role::relation) {
    component.pairs = std::make_unique<RelationStore>(*allocator_, type);
    relations.push_back(&component);
  } else if (role == Role::event) {
    component.events = std::make_unique<EventQueue>(*allocator_, type);
    event_queues.push_back(&component);
  } else if (role == Role::resource) {
    component.resource = allocator_->allocate(type.size, type.alignment);
  } else if (options.storage != Storage::table) {
    component.sparse = std::make_unique<SparseSet>(*allocator_, type, options.storage);
    sparse_sets.push_back(&component);
  } else {
    component.in_table = true;
  }
  return component;
}

Component& ComponentRegistry::add(std::string_view name, const TypeInfo& type, Role role,
                                  const ComponentOptions& options) {
  std::string free_name{name};
  for (int number = 2; find(free_name, role) != nullptr; ++number)
    free_name = std::string{without_number(name)} + " (" + std::to_string(number) + ")";
  Component& component = add_unnamed(type, role, options);
  component.name = std::move(free_name);
  if (component.sparse || component.pairs) has_side_storage_ = true;
  if (has_own_destructor(type)) has_destructors_ = true;
  relist(component);
  return component;
}

void ComponentRegistry::set_origin(Component& component, std::string origin) {
  component.origin = std::move(origin);
  side_storage_sorted_ = false;
  name_order_.clear();
}

Component& ComponentRegistry::tag(std::uint64_t number) {
  if (Component** known = numbered_tags_.find(number)) return **known;
  Component& component = add(std::to_string(number), tag_type, Role::tag, {});
  component.tag_number = number;
  numbered_tags_[number] = &component;
  return component;
}

Component& ComponentRegistry::tag(std::string_view name) {
  // "47" and 47 are one tag, or a snapshot could not tell them apart.
  std::uint64_t number = 0;
  for (const char digit : name) number = number * 10 + static_cast<unsigned char>(digit - '0');
  if (std::to_string(number) == name) return tag(number);
  Component* known = find(name, Role::tag);
  return known != nullptr ? *known : add(name, tag_type, Role::tag, {});
}

Component& ComponentRegistry::group(Component& relation, Entity target) {
  if (Component** known = relation.groups.find(target.bits())) return **known;
  Component& component = add_unnamed(tag_type, Role::group, {.saved = relation.options.saved});
  component.name = relation.name;
  component.group_of = &relation;
  component.target = target;
  relation.groups[target.bits()] = &component;
  return component;
}

Component* ComponentRegistry::find(std::string_view name, Role role) const {
  for (auto [at, end] = by_name_.equal_range(name); at != end; ++at) {
    if (at->second->role == role) return at->second;
  }
  return nullptr;
}

std::vector<Component*> ComponentRegistry::namesakes(std::string_view name, Role role) const {
  name = without_number(name);
  std::vector<Component*> found;
  if (Component* plain = find(name, role)) found.push_back(plain);
  for (auto [at, end] = numbered_.equal_range(name); at != end; ++at) {
    if (at->second->role == role) found.push_back(at->second);
  }
  std::ranges::sort(found, {}, &Component::id);
  return found;
}

std::span<Component* const> ComponentRegistry::in_name_order() {
  if (name_order_.empty()) {
    for_each([&](Component& component) { name_order_.push_back(&component); });
    std::sort(name_order_.begin(), name_order_.end(), by_name);
  }
  return name_order_;
}

void ComponentRegistry::sort_side_storage() {
  if (std::exchange(side_storage_sorted_, true)) return;
  std::sort(sparse_sets.begin(), sparse_sets.end(), by_name);
  std::sort(relations.begin(), relations.end(), by_name);
}

void ComponentRegistry::freeze() {
  while (frozen_.size() < by_id_.size()) frozen_.push_back(by_id_[frozen_.size()].get());
}

void ComponentRegistry::unlist(Component& component) {
  for (auto* names : {&by_name_, &numbered_})
    std::erase_if(*names, [&](const auto& entry) { return entry.second == &component; });
  component.unlisted = true;
  name_order_.clear();
}

void ComponentRegistry::relist(Component& component) {
  by_name_.emplace(component.name, &component);
  if (const std::string_view bare = without_number(component.name); bare != component.name)
    numbered_.emplace(bare, &component);
  component.unlisted = false;
  name_order_.clear();
}

void ComponentRegistry::forget_group(Component& group) {
  VITRINE_ASSERT(group.role == Role::group, "only a group gives up its id");
  group.group_of->groups.erase(group.target.bits());
  free_ids_.push_back(group.id);
  name_order_.clear();
  frozen_.clear();
  by_id_[group.id].reset();
}

}  // namespace vitrine::detail::inline ecs
