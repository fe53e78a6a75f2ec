// What one query with change filters has yet to see.
//
// Each look first takes the tracker's new stamps into a set of pending entities for each term. An
// entity stays pending until a loop has been given it. If it does not match yet, it is set aside,
// so that idle loops do not test it again and again: a disabled entity rests until it changes
// archetype, and one that lacks a sparse component is blocked until that set has it.
#pragma once

#include "game/ecs/modes.hpp"
#include "game/ecs/storage/bookmarks.hpp"
#include "game/ecs/storage/entity_store.hpp"

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace vitrine::detail::inline ecs {

using Use = Progress::Use;

class ChangeFollower {
 public:
  struct Term {
    TermKind kind;
    Component* component;
    ChangeTracker::Tick seen = 0;
    IndexSet pending;
    // Only for removals.
    OwnedCursor removals;
    std::vector<std::uint32_t> generations;  // Of the pending, by index.
    std::vector<Entity> gone;                // Those that were found dead, sorted.
    bool was_overfull = false;

    [[nodiscard]] bool has(Entity entity) const {
      if (removals) return has_removal(entity);
      return pending.contains(entity.index()) && component->tracker->knows(entity.index());
    }
    [[nodiscard]] bool has_removal(Entity entity) const;
  };

  ChangeFollower(const EntityStore& store, const Sections& sections)
      : store_(&store), sections_(&sections) {}
  void add_term(TermKind kind, Component& component);
  [[nodiscard]] std::span<const Term> terms() const { return terms_; }
  [[nodiscard]] bool has_terms_of(const ChangeFollower& other) const;

  // Takes in what the trackers have stamped. When it does so makes no difference to a loop.
  void catch_up();

  // Whether it is pending for every term.
  [[nodiscard]] bool has(Entity entity) const {
    for (const Term& term : terms_) {
      if (!term.has(entity)) return false;
    }
    return true;
  }
  // The handle that a candidate stands for.
  [[nodiscard]] Entity entity_at(std::uint32_t index) const {
    if (first_removal_ && terms_[*first_removal_].pending.contains(index))
      return {index, terms_[*first_removal_].generations[index]};
    return index < store_->entities.capacity ? store_->index.at(index) : Entity{};
  }
  // False if there are none. Of the blocked, it takes the words that may_pass(number) gives.
  template <class F>
  [[nodiscard]] bool list_candidates(IndexSet& candidates, F may_pass) const {
    if (!has_due_ && !has_blocked_) return false;
    candidates = due_;
    for (std::size_t word = 0; has_blocked_ && word < blocked_.word_count(); ++word) {
      const std::uint64_t blocked = blocked_.word(word);
      if (const std::uint64_t bits = blocked != 0 ? blocked & may_pass(word) : 0)
        candidates.insert_word(word, bits);
    }
    return true;
  }
  // Those that every term has seen removed and that are dead, sorted.
  void list_gone(std::vector<Entity>& gone) const;

  // A loop gives one of the four verdicts on each candidate, between these two. The fourth is
  // Followers::rest.
  void begin_loop();
  void end_loop();
  void use_up(std::uint32_t index) {
    pass_over(index);
    for (Term& term : terms_) term.pending.erase(index);
  }
  // It is not pending for every term.
  void pass_over(std::uint32_t index) {
    due_.erase_if_member(index);
    if (has_blocked_) blocked_.erase_if_member(index);
  }
  void block(std::uint32_t index);
  // For one that was used up, but that the loop did not reach.
  void give_back(Entity entity);

  void wake(std::uint32_t index);
  void wake_all();
  // Keeps what it holds for a query that is never run within bounds. False if removals were lost.
  [[nodiscard]] bool stay_in_bounds();

  // Whether a restore puts it back as it was, rather than showing it what the restore changed.
  [[nodiscard]] bool rolls_back() const {
    return may_roll_back() && (hears_restores.has_value() || rolls_back(use));
  }
  [[nodiscard]] static bool rolls_back(Use known) {
    return known == Use::may_edit || known == Use::edits;
  }
  [[nodiscard]] bool may_roll_back() const { return !follows_unsaved_ && hears_restores != true; }
  [[nodiscard]] bool is_undecided() const {
    return !follows_unsaved_ && !hears_restores.has_value() && use != Use::edits;
  }
  void note_use(Use seen) { use = std::max(use, seen); }
  [[nodiscard]] Progress::Filter save();
  [[nodiscard]] bool fits(const Progress::Filter& saved) const;
  void load(const Progress::Filter& saved);
  void add_removals(const Progress::Filter& saved);
  // As if it were new: all is added, and nothing has been removed.
  void start_over();
  void skip_removals();

  std::optional<bool> hears_restores;  // As the user said.
  Use use = Use::none_yet;
  bool takes_dead = true;             // Its query matches destroyed entities.
  std::size_t sweep_allowance = 128;  // Under a microsecond for each look.
  bool started_over = false;          // And has not run since, so it is as good as not there.

  // For Followers.
  std::optional<Bookmark> bookmark;  // From its first look on.
  std::string system;                // That it runs in, if any.
  std::uint64_t system_hash = 0;
  std::uint64_t serial = 0;
  std::uint32_t loops = 0;
  std::uint64_t first_frame = 0;
  std::uint32_t idle_frames_left = 0;  // Above 0 while no query holds it.
  bool parked = false;
  bool foreign = false;  // It may be borrowed from.
  bool lent = false;
  std::vector<Entity> named_entities;  // By its query.
  std::multimap<std::uint64_t, std::unique_ptr<ChangeFollower>>::iterator place;

 private:
  void take_removal(Term& term, Entity entity);
  static void sort_gone(Term& term);
  void forget_pending();

  const EntityStore* store_;
  const Sections* sections_;
  std::vector<Term> terms_;
  std::optional<std::size_t> first_removal_;
  IndexSet due_;
  IndexSet blocked_;
  bool has_due_ = false;
  bool has_blocked_ = false;
  bool follows_unsaved_ = false;
};

// Finds out how loops change the World. While any is watched, every mutable get comes here.
class EditWatches {
 public:
  // One loop's. It keeps what the loops around it have done so far.
  struct Watch {
    ChangeFollower* follower = nullptr;
    bool outer_edited = false;
    bool outer_built = false;
  };

  explicit EditWatches(KeyIndex& keys) : keys_(&keys) {}

  // Both calls may be repeated.
  void begin(Watch& watch, ChangeFollower& follower);
  void end(Watch& watch);

  // Null stands for a change to whole entities.
  void note_write(const Component* component) {
    if (open_ != 0 && (component == nullptr || component->options.saved)) [[unlikely]] {
      edited_.store(true, std::memory_order_relaxed);
    }
  }
  // For a set or a queued change.
  void note_command(const Component* component) {
    if (open_ == 0) return;
    note_write(component);
    if (component != nullptr && component->role == Role::component)
      built_.store(true, std::memory_order_relaxed);
  }

 private:
  KeyIndex* keys_;
  std::uint32_t open_ = 0;
  std::atomic<bool> edited_ = false;  // What a save holds.
  std::atomic<bool> built_ = false;   // Any component.
};

}  // namespace vitrine::detail::inline ecs
