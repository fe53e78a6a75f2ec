// The changes that a console can ask of a game. The game answers each with a receipt that undoes
// it.
#pragma once

#include <vitrine/entity.hpp>
#include <vitrine/schema.hpp>

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "game/value/conversion.hpp"

namespace vitrine::wire {

// The game converts it to the field's type, and refuses one that does not fit.
using FieldValue = value::Scalar;

// A component as the snapshot's schema names it.
struct ComponentName {
  std::string name;
  Role role = Role::component;
  Entity target;  // Relations only.
};

// Sets a field, or the length of a vector, or whether an optional holds a value (1 or 0).
struct SetField {
  std::vector<Entity> entities;  // Empty for a resource.
  ComponentName component;
  // Within the component: "hp", "bounds.min.x", "items[2].count", "target[0]" for an optional's
  // value, or empty for a component that is one value.
  std::string path;
  std::vector<FieldValue> values;  // One for all the entities, or one for each.
  bool more_follows = false;       // of the same value. It travels as an EditIsPart.
};

// Adds a value-initialised component, a tag or a pair to those entities that lack it.
struct AddComponent {
  std::vector<Entity> entities;
  ComponentName component;
};

struct RemoveComponent {
  std::vector<Entity> entities;
  ComponentName component;
};

// Makes one entity, with these components value-initialised.
struct Spawn {
  std::vector<ComponentName> components;
};

struct Clone {
  std::vector<Entity> entities;
};

struct Destroy {
  std::vector<Entity> entities;
};

// Takes back earlier edits, last first. What they overwrote never left the game, so no console can
// forge it. The receipt of a Revert takes that back in turn, which is redo.
struct Revert {
  std::vector<std::uint64_t> receipts;
};

// The order is part of the protocol.
using Edit = std::variant<SetField, AddComponent, RemoveComponent, Spawn, Clone, Destroy, Revert>;

// "Set Health.hp", for a menu.
[[nodiscard]] std::string edit_label(const Edit& edit);
// "Set Health.hp of #7 to 5"
[[nodiscard]] std::string edit_text(const Edit& edit);

struct EditResult {
  bool applied = false;
  // Why it was refused; or, if applied, what else the user should know. Often empty then.
  std::string message;
  std::uint64_t changed = 0;    // entities
  std::uint64_t skipped = 0;    // entities that had died, or that the edit did not suit
  std::vector<Entity> created;  // by Spawn, Clone and Revert
  std::uint64_t receipt = 0;    // For Revert. 0 if it cannot be undone; `message` then says why.
};

}  // namespace vitrine::wire
