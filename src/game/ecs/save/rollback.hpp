// The part of a restore that a file could not do: it deals with the types that are not saved, or
// whose records are not enough. With the KeptValues of a snapshot, most of those come back whole.
#pragma once

#include "game/ecs/save/kept_values.hpp"
#include "game/snapshot/value_reviver.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace vitrine::detail::inline ecs {

// What a restore does with a component's present values.
enum class Treatment : std::uint8_t {
  loaded,    // They are replaced, as by a file.
  revived,   // They are replaced, by way of Rollback::construct.
  overlaid,  // They stay with their entities, and take the fields that can come back.
  left,      // They stay with their entities as they are.
};

constexpr bool replaces_values(Treatment treatment) {
  return treatment == Treatment::loaded || treatment == Treatment::revived;
}

class Rollback : Immovable {
 public:
  // `kept` is null unless this World took the snapshot, to roll back to it.
  Rollback(WorldState& world, const Snapshot& snapshot, std::shared_ptr<const KeptValues> kept);

  // For each component that the snapshot has values of. Afterwards it has its treatment.
  Status plan(ComponentIndex index, Component& component, bool checks_values);
  // From now on, nothing that is not saved is touched.
  void leave_unsaved() { leaves_unsaved_ = true; }

  [[nodiscard]] bool is_own() const { return kept_ != nullptr; }
  [[nodiscard]] const KeptValues::Column* kept_of(const Component& component) const {
    return kept_ ? kept_->find(component) : nullptr;
  }
  [[nodiscard]] Treatment treatment(const Component& component) const;
  // Whether values are replaced by others of which nobody can tell if they are the same.
  [[nodiscard]] bool changes_unseen(const Component& component) const;

  // For a component that is revived or overlaid.
  void construct(const Component& component, const Column& column, std::size_t first,
                 std::size_t count, void* memory, value::SharedObjects& shared) const;
  void overlay(const Component& component, const Column& column, std::size_t row, void* object,
               value::SharedObjects& shared) const;

  // Before any value is made with `shared`, and after all are back.
  void lend_objects(value::SharedObjects& shared) const;
  void order_tables() const;

  // While the World is still the old one.
  [[nodiscard]] std::vector<Unrestored> list_unrestored() const;

 private:
  struct Plan {
    Component* component;
    Treatment treatment = Treatment::left;
    std::vector<std::pair<const Block*, const Column*>> blocks{};
    std::optional<ValueReviver> reviver{};
    const ObjectCopies* copies = nullptr;
    std::map<const Column*, std::size_t> first_copies{};
    std::string why{};  // it does not come back whole
  };

  [[nodiscard]] const Plan* plan_for(const Component& component) const;
  [[nodiscard]] Comeback choose_way(Plan& plan) const;
  [[nodiscard]] static bool find_copies(Plan& plan, const KeptValues::Column& kept);
  [[nodiscard]] bool still_has(const Plan& plan, Entity entity, Entity target) const;

  WorldState& world_;
  const Snapshot& snapshot_;
  std::shared_ptr<const KeptValues> kept_;
  std::vector<Plan> plans_;
  bool leaves_unsaved_ = false;
};

// Their messages in one line.
[[nodiscard]] std::string unrestored_text(std::span<const Unrestored> all);

}  // namespace vitrine::detail::inline ecs
