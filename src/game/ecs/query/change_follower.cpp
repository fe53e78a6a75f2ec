#include "game/ecs/query/change_follower.hpp"

#include <algorithm>

#include "base/lists.hpp"

namespace vitrine::detail::inline ecs {
namespace {

constexpr std::size_t most_removals_in_queue = 1 << 16;
constexpr std::size_t most_gone = 1 << 22;

Progress::Change change_of(TermKind kind) {
  if (kind == TermKind::removed) return Progress::Change::removed;
  return kind == TermKind::added ? Progress::Change::added : Progress::Change::changed;
}

}  // namespace

bool ChangeFollower::Term::has_removal(Entity entity) const {
  const std::uint32_t index = entity.index();
  return (pending.contains(index) && generations[index] == entity.generation()) ||
         std::binary_search(gone.begin(), gone.end(), entity);
}

void ChangeFollower::add_term(TermKind kind, Component& component) {
  VITRINE_ASSERT(component.tracker, "a followed component is tracked");
  follows_unsaved_ = follows_unsaved_ || !component.options.saved;
  Term& term = terms_.emplace_back(Term{kind, &component});
  if (kind != TermKind::removed) return;
  term.removals = component.tracker->removals().open_at_end();
  if (!first_removal_) first_removal_ = terms_.size() - 1;
}

bool ChangeFollower::has_terms_of(const ChangeFollower& other) const {
  return std::ranges::equal(terms_, other.terms_, [](const Term& a, const Term& b) {
    return a.kind == b.kind && a.component == b.component;
  });
}

void ChangeFollower::take_removal(Term& term, Entity entity) {
  const std::uint32_t index = entity.index();
  if (!store_->alive(entity)) {
    if (takes_dead) term.gone.push_back(entity);
    return;
  }
  if (index >= term.generations.size()) term.generations.resize(store_->entities.capacity);
  const Entity earlier{index, std::exchange(term.generations[index], entity.generation())};
  if (takes_dead && term.pending.contains(index) && earlier != entity) term.gone.push_back(earlier);
  term.pending.insert(index);
  due_.insert(index);
  has_due_ = true;
}

void ChangeFollower::sort_gone(Term& term) { sort_unique(term.gone); }

void ChangeFollower::catch_up() {
  for (Term& term : terms_) {
    ChangeTracker& tracker = *term.component->tracker;
    if (term.removals) {
      if (unread_events(*term.removals) == 0) continue;
      while (const void* entity = next_event(*term.removals))
        take_removal(term, *static_cast<const Entity*>(entity));
      sort_gone(term);
      if (!sections_->parallel()) tracker.removals().trim();
    } else if (tracker.latest() > term.seen) {
      tracker.for_each_word_since(term.seen, term.kind == TermKind::added,
                                  [&](std::size_t word, std::uint64_t bits) {
                                    term.pending.insert_word(word, bits);
                                    due_.insert_word(word, bits);
                                    has_due_ = true;
                                  });
      term.seen = tracker.advance();
    }
  }
}

// Where the dead can match, no candidate is set aside, so those that died later are still due.
void ChangeFollower::list_gone(std::vector<Entity>& gone) const {
  gone.clear();
  if (!takes_dead || !first_removal_) return;
  gone = terms_[*first_removal_].gone;
  const std::size_t sorted = gone.size();
  if (has_due_) {
    due_.for_each([&](std::uint32_t index) {
      if (!store_->alive(entity_at(index))) gone.push_back(entity_at(index));
    });
  }
  if (gone.size() != sorted) std::sort(gone.begin(), gone.end());
  gone.erase(std::unique(gone.begin(), gone.end()), gone.end());
  std::erase_if(gone, [&](Entity entity) { return !has(entity); });
}

void ChangeFollower::begin_loop() {
  ++loops;
  note_use(Use::looks);
  started_over = false;
  if (!first_removal_) return;
  for (Term& term : terms_) {
    term.gone.clear();
    if (!term.removals || !has_due_) continue;
    due_.for_each([&](std::uint32_t index) {
      if (term.pending.contains(index) && !store_->alive({index, term.generations[index]}))
        term.pending.erase(index);
    });
  }
}

void ChangeFollower::end_loop() { has_due_ = has_due_ && due_.first_from(0).has_value(); }

void ChangeFollower::block(std::uint32_t index) {
  if (takes_dead) return;
  due_.erase_if_member(index);
  blocked_.insert(index);
  has_blocked_ = true;
}

void ChangeFollower::give_back(Entity entity) {
  for (Term& term : terms_) {
    if (!store_->alive(entity)) {
      const auto place_in_list = std::lower_bound(term.gone.begin(), term.gone.end(), entity);
      term.gone.insert(place_in_list, entity);
    } else if (term.removals) {
      take_removal(term, entity);
    } else {
      term.pending.insert(entity.index());
      wake(entity.index());
    }
  }
}

void ChangeFollower::wake(std::uint32_t index) {
  if (!terms_.front().pending.contains(index)) return;
  due_.insert(index);
  has_due_ = true;
}

void ChangeFollower::wake_all() {
  for (const Term& term : terms_) due_.insert_all(term.pending);
  has_due_ = true;
}

bool ChangeFollower::stay_in_bounds() {
  bool kept_all = true;
  for (Term& term : terms_) {
    if (!term.removals) continue;
    if (unread_events(*term.removals) > most_removals_in_queue) catch_up();
    // Not in the frame that made them so many: the query may yet run in the next.
    if (term.gone.size() > most_gone && term.was_overfull) {
      term.gone = {};
      kept_all = false;
    }
    term.was_overfull = term.gone.size() > most_gone;
  }
  return kept_all;
}

Progress::Filter ChangeFollower::save() {
  VITRINE_ASSERT(bookmark, "only a follower that has a name is saved");
  catch_up();
  Progress::Filter saved{*bookmark, system_hash, hears_restores == false ? Use::edits : use,
                         parked};
  for (const Term& term : terms_) {
    Progress::Term& out = saved.terms.emplace_back();
    out = {change_of(term.kind), term.component->name, {}, term.gone};
    term.pending.for_each([&](std::uint32_t index) {
      if (term.removals) {
        const Entity entity{index, term.generations[index]};
        if (takes_dead || store_->alive(entity)) out.removed.push_back(entity);
      } else if (term.component->tracker->knows(index)) {
        if (out.indices.empty() || out.indices.back().number != index / 64)
          out.indices.push_back({index / 64});
        out.indices.back().bits |= std::uint64_t{1} << index % 64;
      }
    });
    sort_unique(out.removed);
  }
  return saved;
}

bool ChangeFollower::fits(const Progress::Filter& saved) const {
  return std::ranges::equal(terms_, saved.terms, [](const Term& term, const Progress::Term& other) {
    return change_of(term.kind) == other.change && term.component->name == other.component &&
           !term.component->unlisted;
  });
}

void ChangeFollower::forget_pending() {
  for (Term& term : terms_) term.pending.clear();
  skip_removals();
  due_.clear();
  blocked_.clear();
  has_due_ = has_blocked_ = false;
}

void ChangeFollower::load(const Progress::Filter& saved) {
  forget_pending();
  started_over = false;
  for (std::size_t at = 0; at < terms_.size(); ++at) {
    Term& term = terms_[at];
    term.seen = term.component->tracker->advance();
    if (term.removals) continue;
    for (const Progress::Word word : saved.terms[at].indices) {
      if (word.number <= store_->entities.next_unused / 64)
        term.pending.insert_word(word.number, word.bits);
    }
  }
  add_removals(saved);
}

void ChangeFollower::add_removals(const Progress::Filter& saved) {
  for (std::size_t at = 0; at < terms_.size(); ++at) {
    if (!terms_[at].removals) continue;
    for (const Entity entity : saved.terms[at].removed) take_removal(terms_[at], entity);
    sort_gone(terms_[at]);
  }
  wake_all();
}

void ChangeFollower::start_over() {
  forget_pending();
  for (Term& term : terms_) term.seen = 0;
  started_over = true;
}

void ChangeFollower::skip_removals() {
  for (Term& term : terms_) {
    if (!term.removals) continue;
    term.removals->position = term.component->tracker->removals().end();
    term.pending.clear();
    term.gone.clear();
  }
}

void EditWatches::begin(Watch& watch, ChangeFollower& follower) {
  if (std::exchange(watch.follower, &follower) != nullptr) return;
  watch.outer_edited = edited_.exchange(false);
  watch.outer_built = built_.exchange(false);
  if (open_++ == 0) keys_->divert_writes(true);
}

void EditWatches::end(Watch& watch) {
  if (watch.follower == nullptr) return;
  VITRINE_ASSERT(open_ != 0, "a watch that ends has begun");
  if (built_) watch.follower->note_use(Use::builds_unsaved);
  if (edited_) watch.follower->note_use(Use::edits);
  if (watch.outer_built) built_ = true;
  if (watch.outer_edited) edited_ = true;
  if (--open_ == 0) keys_->divert_writes(false);
  watch.follower = nullptr;
}

}  // namespace vitrine::detail::inline ecs
