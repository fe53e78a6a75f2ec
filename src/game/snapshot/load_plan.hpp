// How the records of a stored type become objects of a live type, matched once for many values.
#pragma once

#include <vitrine/schema.hpp>
#include <vitrine/status.hpp>
#include <vitrine/type_info.hpp>

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "game/snapshot/enum_map.hpp"
#include "game/snapshot/schema_check.hpp"

namespace vitrine::detail {

struct LoadStep;

struct FieldLoad {
  const FieldInfo* live = nullptr;
  std::size_t stored_offset = 0;
  const LoadStep* step = nullptr;
};

struct LoadStep {
  enum class Action : std::uint8_t {
    keep_default,
    copy,  // The record is the object.
    clear,
    number,
    enumerator,
    string,
    fields,
    elements,
  };

  Action action = Action::keep_default;
  const SchemaType* stored = nullptr;
  const TypeInfo* live = nullptr;
  bool may_refuse = true;  // Some value, here or further in, might not fit.

  // Of a number or an enumerator.
  Kind from = Kind::opaque;
  Kind to = Kind::opaque;
  std::optional<EnumMap> enumerators;

  std::vector<FieldLoad> fields;
  std::vector<std::byte> hidden_bits;  // what to take from a raw record besides its fields
  const LoadStep* element = nullptr;
};

struct LoadPlan {
  Schema schema;  // The stored type is the first.
  std::vector<TypeTraits> traits;
  std::deque<LoadStep> steps;  // That of the whole value is the first.
};

Result<std::shared_ptr<const LoadPlan>> make_load_plan(const Schema& schema, TypeIndex stored,
                                                       const TypeInfo& live);

}  // namespace vitrine::detail
