#include "engine/editor_link/value_check.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "game/reflect/scratch_object.hpp"
#include "game/value/types.hpp"
#include "project/document/fields.hpp"
#include "project/document/setter_order.hpp"

namespace vitrine::editing {
namespace {

// Objects that differ must be different keys.
class NumberedObjects : public document::FieldContext {
  Entity entity_for(std::string_view id) override {
    return {numbers_.emplace(id, static_cast<std::uint32_t>(numbers_.size())).first->second, 1};
  }

  std::map<std::string, std::uint32_t> numbers_;
};

struct Refusal {
  document::Field line;
  std::string why;
};

std::vector<Refusal> refusals(const TypeInfo& type, const std::vector<document::Field>& lines) {
  const reflect::ScratchObject object(type);
  NumberedObjects objects;
  std::vector<Refusal> all;
  const auto read = [&](const document::Field& line, bool is_last_try) {
    auto outcome = read_field(type, object.get(), line.path, line.value, objects);
    if (outcome.verdict != document::FieldOutcome::Verdict::wrong) return true;
    if (is_last_try) all.push_back({line, std::move(outcome.message)});
    return false;
  };
  // As in loading, a prefab's lines must do without the instance's. An empty line ends each layer.
  std::vector<document::Field> layer;
  for (const document::Field& line : lines) {
    if (!line.path.empty()) {
      layer.push_back(line);
    } else {
      document::read_in_setter_order(type, std::exchange(layer, {}), &document::Field::path, read);
    }
  }
  return all;
}

}  // namespace

bool may_refuse_values(const TypeInfo& type) {
  return value::holds(value::LiveType(type), [](value::LiveType part) {
    return part->proxy != nullptr || is_keyed(part->form) ||
           (is_sequence(part->kind) && part->operations.resize == nullptr) ||
           (part->kind == Kind::vector && part->count != 0);
  });
}

Status check_values(const TypeInfo& type, const ValueCheck& check) {
  for (const Trial& trial : check.trials) {
    const std::vector<Refusal> known = refusals(type, trial.before);
    for (const Refusal& refusal : refusals(type, trial.after)) {
      const auto is_same = [&](const Refusal& old) {
        return old.line.path == refusal.line.path && old.line.value == refusal.line.value;
      };
      if (std::ranges::none_of(known, is_same))
        return Error{check.written + "." + refusal.line.path + ": " + refusal.why};
    }
  }
  return {};
}

}  // namespace vitrine::editing
