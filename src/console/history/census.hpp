// Sorts entities into kinds, and follows them from one moment of a recording to the next.
//
// A kind is the set of components, tags and relations that an entity has, wherever they are stored.
// Kinds go by name, so they hold while the schema grows, and in an ECS that has no archetypes.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "console/query/view.hpp"

namespace vitrine::diagnosis {

using PartId = std::uint32_t;
using KindId = std::uint32_t;
using Parts = std::vector<PartId>;  // sorted

struct Part {
  std::string label;    // as a query spells it
  bool marker = false;  // It holds no data.
  bool tabled = false;  // Adding or removing it moves the entity to another archetype.
  Role role = Role::component;
};

class Kinds {
 public:
  [[nodiscard]] PartId part_of(const analysis::View& view, ComponentIndex component);
  // By the name in the schema. No entity need have had it yet.
  [[nodiscard]] PartId part_named(const std::string& name);
  [[nodiscard]] KindId kind_of(Parts parts);

  [[nodiscard]] const Part& part(PartId part) const { return parts_[part]; }
  [[nodiscard]] const Parts& parts(KindId kind) const { return *kinds_[kind]; }
  [[nodiscard]] std::size_t size() const { return kinds_.size(); }

  [[nodiscard]] std::vector<std::string> labels(const Parts& parts) const;
  // "Orc, Position", which is a query too.
  [[nodiscard]] std::string query(KindId kind) const;

 private:
  std::map<std::string, PartId> part_ids_;
  std::vector<Part> parts_;
  std::map<Parts, KindId> kind_ids_;
  std::vector<const Parts*> kinds_;
};

// Sorted, and each once.
[[nodiscard]] Parts in_order(Parts parts);
[[nodiscard]] Parts common_parts(const Parts& a, const Parts& b);
[[nodiscard]] Parts parts_not_in(const Parts& parts, const Parts& others);

// The kind of each entity at one moment, and what became of each since the moment before.
class Census {
 public:
  // Moves on to the next moment. With `follows` false, every entity counts as having been there.
  void advance(std::shared_ptr<const analysis::View> view, bool follows);
  void end_frame() { ++frames_; }

  [[nodiscard]] const analysis::View& view() const { return *view_; }
  [[nodiscard]] const std::shared_ptr<const analysis::View>& shared_view() const { return view_; }
  [[nodiscard]] Kinds& kinds() { return kinds_; }
  [[nodiscard]] const Kinds& kinds() const { return kinds_; }

  // False if every entity kept its row and kind; the rest need not be looked at then.
  [[nodiscard]] bool reshaped() const { return reshaped_; }
  // The kinds that some entity is of.
  [[nodiscard]] const std::vector<KindId>& present() const { return present_; }
  // How many of the living were born as each kind, or were first seen as it.
  [[nodiscard]] const std::vector<std::size_t>& living_by_birth() const { return by_birth_; }

  struct Life {
    KindId born_as = 0;
    std::uint32_t since = 0;  // How many frames had ended when it was first seen.
  };
  [[nodiscard]] const Life& life(analysis::Row row) const { return lives_[row]; }
  [[nodiscard]] std::size_t age(const Life& life) const { return frames_ - life.since; }
  // Of the entities that were destroyed since the moment before.
  [[nodiscard]] const std::vector<Life>& deaths() const { return deaths_; }

  // An entity that was spawned, or changed its kind.
  struct Arrival {
    analysis::Row row = 0;
    std::optional<KindId> from;  // none if spawned
    KindId to = 0;
  };
  [[nodiscard]] const std::vector<Arrival>& arrivals() const { return arrivals_; }

 private:
  [[nodiscard]] std::vector<KindId> classify(const analysis::View& view);
  void follow(const analysis::View& view, const std::vector<KindId>& kinds);
  void count();

  Kinds kinds_;
  std::shared_ptr<const analysis::View> view_;
  bool reshaped_ = false;
  std::vector<KindId> now_;
  std::uint32_t frames_ = 0;
  std::vector<Life> lives_;
  std::vector<Life> deaths_;
  std::vector<KindId> present_;
  std::vector<std::size_t> by_birth_;
  std::vector<Arrival> arrivals_;
};

}  // namespace vitrine::diagnosis
