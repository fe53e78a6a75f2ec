#pragma once

#include "game/probe/field_writes.hpp"
#include "game/probe/keyed_path.hpp"
#include "game/probe/restorer.hpp"
#include "game/probe/undo_store.hpp"

#include <vitrine/source.hpp>

#include <set>
#include <span>
#include <string>
#include <vector>

namespace vitrine::probing {

// One edit as it is carried out, noting the steps that would undo it. Of many entities, those that
// have died or that it does not suit are skipped; it is refused only if that leaves none.
class EditJob {
 public:
  EditJob(Source& source, RollbackHints* hints, UndoStore& store, FieldWrites& writes)
      : source_(source), hints_(hints), store_(store), writes_(writes) {}

  Status run(const wire::SetField& edit);
  Status run(const wire::AddComponent& edit);
  Status run(const wire::RemoveComponent& edit);
  Status run(const wire::Spawn& edit);
  Status run(const wire::Clone& edit);
  Status run(const wire::Destroy& edit);
  Status run(const wire::Revert& edit);

  [[nodiscard]] wire::EditResult finish(const Status& status, bool wants_receipt);

 private:
  // A component of the Source, by the name that the console used.
  struct Subject {
    const wire::ComponentName& name;
    SourceComponent live;

    [[nodiscard]] ComponentSlot slot(Entity entity) const { return {entity, live.id, name.target}; }
  };

  Status run(const OldValues& step);
  Status run(const OldComponents& step);
  Status run(const OldEntities& step);
  Status run(const OldPairs& step);
  Status run(const OldPlaces& step);
  Status take_step(const UndoStep& step);

  [[nodiscard]] void* object_of(const Subject& subject, Entity entity);
  Result<Subject> find(const wire::ComponentName& name);
  Result<value::FieldPath> find_field(const Subject& subject, const std::string& path);
  Status check_growth(const Subject& subject, const value::FieldPath* field,
                      const OldValues& change, bool adds_keys);
  bool some_lack(const Subject& subject, const value::FieldPath& field,
                 std::span<const Entity> entities);
  void write_adding_keys(const Subject& subject, const KeyedPath& path, const OldValues& change);
  void write(const Subject& subject, const value::FieldPath& field, const OldValues& change);
  template <class Path>
  void write_chosen(const Subject& subject, const Path& path, const OldValues& change,
                    std::span<const std::size_t> chosen);
  Status add(const Subject& subject, Entity entity);
  [[nodiscard]] OldState state_for_undo(std::span<const Entity> entities);
  [[nodiscard]] Restorer restorer_of(const OldState& state) const {
    return {source_, hints_, state, store_};
  }
  void keep_values(OldState& state, ComponentIndex component);
  Status restore(Restorer& restorer, ComponentIndex component, const Restorer::Filter& wanted);
  void keep_components(const Subject& subject, std::vector<Entity> entities);
  void keep_places(std::span<const Entity> entities);
  void keep_entities(std::span<const Entity> entities);

  // Each counts an entity that fails as skipped.
  bool is_alive(Entity entity);
  bool has(const Subject& subject, Entity entity);
  template <class Reason>
  bool skip(Reason reason) {
    if (result_.skipped++ == 0) first_skip_ = reason();
    return false;
  }

  Source& source_;
  RollbackHints* hints_;
  UndoStore& store_;
  FieldWrites& writes_;
  wire::EditResult result_;
  UndoSteps undo_;
  std::string first_skip_;
  std::set<std::string> not_kept_;      // what an undo would not bring back whole
  std::set<std::string> not_restored_;  // what this undo has not
  std::string no_undo_;                 // why there is none
  bool resized_ = false;  // An earlier receipt for the same length would not bring elements back.
};

}  // namespace vitrine::probing
