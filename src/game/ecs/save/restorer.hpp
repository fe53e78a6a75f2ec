// Snapshot to World, in place. A rollback mostly finds the same entities in the same rows, so only
// the rows that differ get new records, and the rest is a copy of columns. It tells nobody.
#pragma once

#include "game/ecs/save/saved_slots.hpp"
#include "game/ecs/save/unsaved_values.hpp"

#include <deque>
#include <vector>

namespace vitrine::detail::inline ecs {

class Restorer {
 public:
  struct Options {
    bool is_load = false;  // It keeps resources that the snapshot's World had never heard of.
    const Progress* progress = nullptr;
    bool same_entities = true;
  };

  Restorer(WorldState& world, const Snapshot& snapshot, SaveReader& reader, const Options& options);

  // Beforehand: of the living entities that have the component, those that will go on having it.
  // It may name others too.
  [[nodiscard]] IndexSet keepers_of(const Component& component) const;

  // Likewise, the living entities that will lose the value of a component that is not saved.
  [[nodiscard]] IndexSet losers_of_unsaved() const;
  [[nodiscard]] const Rollback& rollback() const { return reader_.rollback(); }
  [[nodiscard]] bool same_entities() const { return options_.same_entities; }

  // Stopping halfway would leave neither World, so an exception ends the program. Needs a Hold.
  void apply(const SavedSlots& slots) noexcept;

 private:
  // Some rows of a block.
  struct Piece {
    SaveReader::Rows block;
    std::uint32_t first;
    std::uint32_t end;
  };
  struct Target {
    Archetype* archetype;
    std::vector<Piece> pieces;
    std::size_t rows = 0;
  };

  void plan(const Table& table);
  void add_piece(const Table& table, const Block& block, std::span<Component* const> carried,
                 std::uint32_t first, std::uint32_t end);
  [[nodiscard]] Target* target_of(const Archetype& archetype);
  template <class F>
  static void for_each_stretch(const Target& target, F visit);

  void empty_side_storage();
  void vacate(Archetype& archetype);
  void fill(Target& target);
  void restore_order();
  void load_loose(const SaveReader::Values& values);
  void overlay_resource(const SaveReader::Values& values);
  void drop_groups_without_pairs();

  WorldState& world_;
  const Snapshot& snapshot_;
  SaveReader& reader_;
  Options options_;
  UnsavedValues unsaved_;
  std::deque<Target> targets_;
  FlatMap<Target*> by_archetype_;
  std::vector<std::pair<Chunk*, std::uint32_t>> replaced_;
};

}  // namespace vitrine::detail::inline ecs
