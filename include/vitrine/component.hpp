// How a type tells the World to store it, and the components that the World itself gives a meaning.
#pragma once

#include <vitrine/schema.hpp>
#include <vitrine/type_info.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine {

// Names a component, run-time tag, relation, resource or event within one World.
enum class ComponentId : std::uint32_t { none = 0xFFFFFFFF };

enum class OnTargetDeath : std::uint8_t {
  unrelate,        // The pair goes.
  destroy_source,  // The entity that points to the target goes with it.
  forbid,          // Destroying the target is a misuse.
};

struct ComponentOptions {
  Storage storage = Storage::table;
  bool saved = true;
  std::string_view renamed_from{};  // The name that older saves know this type by.

  // For relations.
  bool exclusive = false;  // One target at most; a new one replaces the old.
  bool symmetric = false;  // Relating a to b also relates b to a.
  bool acyclic = false;    // A pair that would close a cycle is refused.
  bool grouped = false;    // Entities with the same target share an archetype.
  OnTargetDeath on_target_death = OnTargetDeath::unrelate;

  // For a table component that is not saved: a save still notes who has it, and loading gives those
  // a default value. Entities then come in the same order as before.
  bool blank_on_load = false;

  // Whether a rollback brings back what a save does not hold: a type that is not saved, pointers,
  // and members that cannot be seen. Say false for what belongs to the world outside, such as a
  // window. By default it does, unless a destructor or an observer may have freed what they refer
  // to.
  std::optional<bool> rolled_back{};
};

namespace detail {
// Named, because g++ 16 crashes on the braces within a variable template.
inline constexpr ComponentOptions default_options{};
}  // namespace detail

// Give the type a `static constexpr vitrine::ComponentOptions vitrine_options`, or specialise this.
template <class T>
inline constexpr ComponentOptions component_options = detail::default_options;

template <class T>
  requires requires { T::vitrine_options; }
inline constexpr ComponentOptions component_options<T> = T::vitrine_options;

struct ComponentInfo {
  std::string_view name;
  const TypeInfo* type = nullptr;
  Role role = Role::component;
  ComponentOptions options;
};

// Queries pass over entities with either of these two tags, unless they name the tag.
struct Disabled {};
struct Prefab {};

struct ChildOf {
  static constexpr ComponentOptions vitrine_options{
      .exclusive = true, .acyclic = true, .on_target_death = OnTargetDeath::destroy_source};
};

// Relates a prefab to the prefab that it takes everything else from.
struct VariantOf {
  static constexpr ComponentOptions vitrine_options{
      .exclusive = true, .acyclic = true, .on_target_death = OnTargetDeath::destroy_source};
};

struct EntityName {
  std::string text;
};

// Several instances of one component on an entity. See World::append and the query term Each<T>.
template <class T>
struct Many {
  std::vector<T> items;
};

}  // namespace vitrine
