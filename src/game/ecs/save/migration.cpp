// Carries values over to a type that was redefined. Unlike loading a save, it cannot fail: what
// does not fit keeps the new type's initial value.
#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"
#include "game/snapshot/enum_map.hpp"
#include "game/snapshot/stored_number.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace vitrine::detail::inline ecs {
namespace {

bool is_number_kind(Kind kind) { return kind >= Kind::boolean && kind <= Kind::float64; }

using EnumMaps = std::map<std::pair<const TypeInfo*, const TypeInfo*>, std::optional<EnumMap>>;

void carry_over(EnumMaps& maps, const TypeInfo& from, std::byte* source, const TypeInfo& to,
                std::byte* target);

void carry_number(Kind from, const std::byte* source, Kind to, std::byte* target) {
  const StoredNumber number = StoredNumber::read(from, source);
  if (number.write(to, target)) return;
  double real = 0;
  auto* const bytes = reinterpret_cast<std::byte*>(&real);
  number.write(Kind::float64, bytes);
  real = std::round(real);
  StoredNumber::read(Kind::float64, bytes).write(to, target);
}

void carry_enumerator(EnumMaps& maps, const TypeInfo& from, const std::byte* source,
                      const TypeInfo& to, std::byte* target) {
  std::optional<EnumMap>& map = maps[{&from, &to}];
  if (!map)
    map.emplace(std::vector(from.enumerators.begin(), from.enumerators.end()), from.element->kind,
                to);
  if (const auto value = map->live_value(StoredNumber::read(from.element->kind, source)))
    value->write(to.element->kind, target);
}

void carry_fields(EnumMaps& maps, const TypeInfo& from, std::byte* source, const TypeInfo& to,
                  std::byte* target) {
  const auto named = [&](std::string_view name) {
    return std::find_if(from.fields.begin(), from.fields.end(),
                        [&](const FieldInfo& field) { return field.name == name; });
  };
  for (const FieldInfo& field : to.fields) {
    auto old = named(field.name);
    if (old == from.fields.end()) old = named(field.hints.renamed_from);
    if (old != from.fields.end())
      carry_over(maps, *old->type, source + old->offset, *field.type, target + field.offset);
  }
}

void carry_elements(EnumMaps& maps, const TypeInfo& from, std::byte* source, const TypeInfo& to,
                    std::byte* target) {
  std::size_t count = std::min(from.count, to.count);
  if (to.kind != Kind::array) {
    if (to.operations.resize == nullptr) return;
    count = from.operations.size(from, source);
    to.operations.resize(to, target, count);
    source = static_cast<std::byte*>(from.operations.data(from, source));
    target = static_cast<std::byte*>(to.operations.data(to, target));
  }
  for (std::size_t at = 0; at < count; ++at) {
    carry_over(maps, *from.element, source + at * from.element->size, *to.element,
               target + at * to.element->size);
  }
}

void carry_over(EnumMaps& maps, const TypeInfo& from, std::byte* source, const TypeInfo& to,
                std::byte* target) {
  if (is_number_kind(from.kind) && is_number_kind(to.kind))
    return carry_number(from.kind, source, to.kind, target);
  if (from.kind != to.kind) return;
  switch (to.kind) {
    case Kind::enumeration:
      return carry_enumerator(maps, from, source, to, target);
    case Kind::structure:
      return carry_fields(maps, from, source, to, target);
    case Kind::array:
    case Kind::vector:
    case Kind::optional:
      return carry_elements(maps, from, source, to, target);
    default:
      if (!same_layout(from, to) || to.operations.move == nullptr) return;
      destroy_values(to, target);
      to.operations.move(to, target, source);
  }
}

}  // namespace

void migrate_values(WorldState& world, Component& from, Component& to) {
  const Hold hold{world};
  const auto filling = world.lifecycle.fill();
  EnumMaps maps;
  const auto carry = [&](void* source, void* target) {
    if (source == nullptr || target == nullptr) return;
    carry_over(maps, *from.type, static_cast<std::byte*>(source), *to.type,
               static_cast<std::byte*>(target));
  };
  if (from.events) return from.events->clear();
  if (from.pairs) {
    for (const Link* link : from.pairs->in_order(from.options.exclusive)) {
      const Entity target = link->pair.target;
      if (to.options.acyclic && to.pairs->leads_to(target, link->source, to.options.exclusive))
        continue;
      if (to.options.symmetric && to.pairs->find(link->source, target) != no_link) continue;
      relate_now(world, to, link->source, target, ValueSource::fresh());
      carry(link->pair.data, to.pairs->link(to.pairs->find(link->source, target)).pair.data);
    }
    return unrelate_all_now(world, from);
  }
  std::vector<Entity> holders;
  if (from.has_resource) holders.emplace_back();
  for_each_holder(world, from, [&](Entity entity, const void*) { holders.push_back(entity); });
  for (const Entity entity : holders) {
    set_now(world, to, entity, ValueSource::fresh());
    carry(value_of(world, from, entity), value_of(world, to, entity));
    remove_now(world, from, entity);
  }
}

}  // namespace vitrine::detail::inline ecs
