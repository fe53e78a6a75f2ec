#pragma once

#include <vitrine/world.hpp>

#include <span>

#include "project/document/document.hpp"
#include "project/document/fields.hpp"

namespace vitrine::scene {

// The World's entities as plain objects, and those of `resources` that it has.
[[nodiscard]] document::Document capture(World& world, std::span<const ComponentId> resources = {});

// How `object` differs from a new one of its type.
[[nodiscard]] std::vector<document::Field> own_fields(const TypeInfo& type, const void* object,
                                                      document::FieldContext& context);

// The same, unless loading would take one of its components for another.
Result<document::Document> capture_whole(World& world, std::span<const ComponentId> resources);

}  // namespace vitrine::scene
