#include "game/ecs/query/followers.hpp"

#include "base/lists.hpp"
#include "game/ecs/operations.hpp"
#include "game/ecs/query/query_data.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

constexpr std::uint32_t frames_parked = 216'000;
// A query that lasts longer has ended with a level or a window, and the next one should see all.
constexpr std::uint64_t frames_of_short_life = 600;

// A system's name says enough, and stays when its other parameters are edited.
std::uint64_t name_of(const QueryData& query) {
  std::uint64_t name = query.site == 0 ? query.changes->system_hash : 0;
  for (const ResolvedTerm& term : query.terms) {
    if (term.component == nullptr || (query.site == 0 && !follows_changes(term.kind))) continue;
    name = hash_name(term.component->name, hash_step(name, static_cast<std::uint8_t>(term.kind)));
    name = hash_step(name, term.target.bits() ^ term.component->target.bits());
  }
  return name;
}

TermKind kind_of(Progress::Change change) {
  if (change == Progress::Change::removed) return TermKind::removed;
  return change == Progress::Change::added ? TermKind::added : TermKind::changed;
}

}  // namespace

ChangeFollower& Followers::add() {
  const auto place = by_name_.emplace(0, std::make_unique<ChangeFollower>(world_, world_.sections));
  place->second->place = place;
  place->second->serial = ++last_serial_;
  return *place->second;
}

void Followers::name(ChangeFollower& follower, const Bookmark& bookmark) {
  follower.bookmark = bookmark;
  auto node = by_name_.extract(follower.place);
  node.key() = bookmark.name;
  follower.place = by_name_.insert(std::move(node));
}

// A helper function may make a query for several systems, each of which has its own.
ChangeFollower* Followers::find_waiting(const ChangeFollower& like, const Bookmark& wanted) {
  const auto rank = [&](const ChangeFollower& other) {
    return std::pair{other.system_hash != like.system_hash, other.bookmark->slot};
  };
  ChangeFollower* best = nullptr;
  for (auto [at, end] = by_name_.equal_range(wanted.name); at != end; ++at) {
    ChangeFollower& other = *at->second;
    if (other.idle_frames_left == 0 || other.bookmark->site != wanted.site ||
        !other.has_terms_of(like) || (!like.may_roll_back() && other.rolls_back())) {
      continue;
    }
    // One that was looped over several times may have been kept, unless a frame has ended since.
    if (other.parked && (other.system_hash != like.system_hash ||
                         (other.loops > 1 && other.first_frame == world_.frame))) {
      continue;
    }
    if (best == nullptr || rank(other) < rank(*best)) best = &other;
  }
  return best;
}

bool Followers::borrow(ChangeFollower& follower) {
  for (auto [at, end] = by_name_.equal_range(follower.bookmark->name); at != end; ++at) {
    ChangeFollower& other = *at->second;
    if (!other.foreign || other.bookmark->site == follower.bookmark->site ||
        !other.has_terms_of(follower)) {
      continue;
    }
    follower.load(other.save());
    other.foreign = false;
    other.lent = true;
    return true;
  }
  return false;
}

// Without the terms' targets, so that there are only so many.
std::uint64_t Followers::site_of(const ChangeFollower& follower) {
  return hash_step(follower.bookmark->site, follower.system_hash);
}

void Followers::note_fresh_start(const ChangeFollower& follower) {
  const auto found = breaks_.find(site_of(follower));
  if (found == breaks_.end() || found->second.told) return;
  Break& last = found->second;
  // Several queries may be made in one go, and count as one.
  const std::optional<std::uint64_t> ended = std::exchange(last.frame, std::nullopt);
  if (ended) last.remakes = world_.frame - *ended <= 1 ? last.remakes + 1 : 0;
  if (!last.expired && last.remakes < 2) return;
  last.told = true;
  const std::string of = follower.system.empty() ? "" : " of \"" + follower.system + "\"";
  warnings_.push_back(
      "a query" + of + " for changes of " + follower.terms().front().component->name +
      (last.expired
           ? " was not made again for so long that it has started afresh"
           : " is kept for some frames and then made anew, so it starts afresh each time") +
      ": it sees every entity again, and misses removals. Keep one query");
}

void Followers::start(QueryData& query) {
  ChangeFollower* follower = query.changes;
  VITRINE_ASSERT(!follower->bookmark, "a follower is named once");
  Bookmark bookmark{name_of(query), query.site};
  ChangeFollower* waiting = find_waiting(*follower, bookmark);
  const auto looker = std::find_if(lookers_.begin(), lookers_.end(), [&](const Looker& other) {
    return other.bookmark.name == bookmark.name && other.bookmark.site == bookmark.site &&
           other.system == follower->system_hash;
  });
  if (looker != lookers_.end() && (waiting == nullptr || looker->bookmark < *waiting->bookmark)) {
    follower->note_use(looker->use);
    name(*follower, looker->bookmark);
    lookers_.erase(looker);
  } else if (waiting != nullptr) {
    waiting->hears_restores = follower->hears_restores;
    waiting->note_use(follower->use);
    waiting->takes_dead = follower->takes_dead;
    waiting->first_frame = follower->first_frame;
    waiting->system = std::move(follower->system);
    waiting->system_hash = follower->system_hash;
    waiting->loops = waiting->idle_frames_left = 0;
    waiting->parked = waiting->foreign = waiting->lent = false;
    by_name_.erase(follower->place);
    query.changes = follower = waiting;
  } else {
    std::vector<std::uint32_t> taken;
    for (auto [at, end] = by_name_.equal_range(bookmark.name); at != end; ++at) {
      const std::optional<Bookmark>& other = at->second->bookmark;
      if (other && other->site == bookmark.site) taken.push_back(other->slot);
    }
    bookmark.slot = free_slot(std::move(taken));
    name(*follower, bookmark);
    if (follower->rolls_back()) borrow(*follower);
    note_fresh_start(*follower);
  }
  follower->named_entities.clear();
  for (const ResolvedTerm& term : query.terms) {
    if (term.target) follower->named_entities.push_back(term.target);
    if (term.component != nullptr && term.component->target)
      follower->named_entities.push_back(term.component->target);
  }
}

// A query that has been kept may have something to see before it has ever looked.
void Followers::start_all() {
  if (by_name_.empty()) return;
  std::vector<QueryData*> unstarted;
  for (QueryData* query : world_.queries->all) {
    if (query->changes != nullptr && !query->changes->bookmark) unstarted.push_back(query);
  }
  std::ranges::sort(unstarted, {}, [](const QueryData* query) { return query->changes->serial; });
  for (QueryData* query : unstarted) start(*query);
}

// One that was kept for several frames ends with its owner, and the next starts afresh.
void Followers::release(ChangeFollower& follower, bool may_park) {
  if (may_park && follower.bookmark && world_.frame - follower.first_frame <= 1) {
    follower.parked = true;
    follower.idle_frames_left = frames_parked;
    return;
  }
  if (may_park && follower.bookmark) {
    Break& last = breaks_[site_of(follower)];
    last.frame = world_.frame;
    if (world_.frame - follower.first_frame > frames_of_short_life) last.remakes = 0;
  }
  by_name_.erase(follower.place);
}

void Followers::rest(ChangeFollower& follower, std::uint32_t index) {
  if (follower.takes_dead) return;
  follower.pass_over(index);
  const auto lock = world_.sections.lock_if_parallel();
  resting_.insert(index);
  has_resting_ = true;
}

void Followers::wake(std::uint32_t index) {
  if (!resting_.contains(index)) return;
  resting_.erase(index);
  for (const auto& entry : by_name_) entry.second->wake(index);
}

void Followers::end_frame() {
  const bool saved_ones_age = !world_.schedules.awaits_one();
  for (const std::string& warning : std::exchange(warnings_, {})) world_.audience.warn({warning});
  std::erase_if(by_name_, [&](const auto& entry) {
    ChangeFollower& follower = *entry.second;
    const bool kept_all = follower.stay_in_bounds();
    if (follower.idle_frames_left != 0) {
      const bool expired =
          ((follower.parked || saved_ones_age) && --follower.idle_frames_left == 0) || !kept_all;
      if (expired && follower.parked) breaks_[site_of(follower)].expired = true;
      return expired || !std::all_of(follower.named_entities.begin(), follower.named_entities.end(),
                                     [&](Entity entity) { return world_.alive(entity); });
    }
    if (!kept_all) {
      const std::string of = follower.system.empty() ? "" : " of \"" + follower.system + "\"";
      world_.audience.warn({"the query", of, " for removals of ",
                            follower.terms().front().component->name,
                            " has not run while millions of entities were destroyed, so it will "
                            "not see them"});
    }
    return false;
  });
}

void Followers::save(Progress& progress) {
  start_all();
  std::vector<ChangeFollower*> saved;
  std::vector<const Component*> compared;
  for (const auto& entry : by_name_) {
    ChangeFollower& follower = *entry.second;
    if (!follower.bookmark || !follower.may_roll_back() || follower.started_over || follower.lent)
      continue;
    saved.push_back(&follower);
    for (const ChangeFollower::Term& term : follower.terms()) {
      if (term.kind == TermKind::changed) compared.push_back(term.component);
    }
  }
  sort_unique(compared, by_name);
  for (const Component* component : compared) {
    Progress::Unsettled values{component->name};
    if (!world_.sections.moving_rows())
      component->tracker->list_unsettled(values.indices, values.bytes);
    if (!values.indices.empty()) progress.unsettled.push_back(std::move(values));
  }
  std::sort(saved.begin(), saved.end(), [](const ChangeFollower* a, const ChangeFollower* b) {
    return *a->bookmark < *b->bookmark;
  });
  for (ChangeFollower* follower : saved) progress.filters.push_back(follower->save());
}

void Followers::add_waiting(const Progress::Filter& saved, bool foreign) {
  std::vector<Component*> components;
  for (const Progress::Term& term : saved.terms) {
    Component* component = find_named(world_, term.component, Role::component);
    if (component == nullptr) component = world_.registry.find(term.component, Role::tag);
    if (component == nullptr) return;
    components.push_back(component);
  }
  if (components.empty()) return;
  for (Component* component : components) track_changes(world_, *component);
  ChangeFollower& follower = add();
  for (std::size_t at = 0; at < components.size(); ++at)
    follower.add_term(kind_of(saved.terms[at].change), *components[at]);
  follower.takes_dead = std::ranges::all_of(
      saved.terms, [](const auto& term) { return term.change == Progress::Change::removed; });
  follower.use = saved.use;
  follower.system_hash = saved.system;
  follower.parked = saved.parked;
  follower.foreign = foreign;
  follower.idle_frames_left = saved.parked ? frames_parked : frames_to_claim;
  name(follower, saved.bookmark);
  follower.load(saved);
}

void Followers::restore(const Progress* progress, bool foreign) {
  // Any entity may be in another archetype now.
  for (const auto& entry : by_name_) entry.second->wake_all();
  resting_.clear();
  has_resting_ = false;
  if (progress == nullptr) return;
  lookers_.clear();
  start_all();

  std::vector<ChangeFollower*> live;
  std::vector<Bookmark> live_marks;
  for (const auto& entry : by_name_) {
    if (!entry.second->bookmark || !entry.second->may_roll_back()) continue;
    live.push_back(entry.second.get());
    live_marks.push_back(*entry.second->bookmark);
  }
  const auto saved_marks = mapped(progress->filters, &Progress::Filter::bookmark);
  const std::vector<std::size_t> places = match_bookmarks(live_marks, saved_marks);

  std::vector<bool> taken(saved_marks.size());
  std::vector<ChangeFollower*> unsaved;
  for (std::size_t at = 0; at < live.size(); ++at) {
    ChangeFollower& follower = *live[at];
    if (places[at] != unmatched && follower.fits(progress->filters[places[at]])) {
      const Progress::Filter& saved = progress->filters[places[at]];
      taken[places[at]] = true;
      follower.note_use(saved.use);
      follower.lent = false;
      if (follower.rolls_back()) follower.load(saved);
      // Nothing says yet which kind it is, so it misses neither kind of removal.
      if (follower.use == Use::none_yet && !follower.rolls_back()) follower.add_removals(saved);
    } else if (follower.rolls_back()) {
      follower.idle_frames_left != 0 ? release(follower, false) : unsaved.push_back(&follower);
    }
  }
  for (std::size_t at = 0; at < taken.size(); ++at) {
    const Progress::Filter& saved = progress->filters[at];
    if (taken[at]) continue;
    ChangeFollower::rolls_back(saved.use) || saved.use == Use::none_yet
        ? add_waiting(saved, foreign)
        : lookers_.push_back({saved.bookmark, saved.system, saved.use});
  }
  for (ChangeFollower* follower : unsaved) {
    if (!borrow(*follower)) follower->start_over();
  }
  for (const Progress::Unsettled& values : progress->unsettled) {
    const Component* component = world_.registry.find(values.component, Role::component);
    if (component == nullptr || !component->tracker || values.indices.empty()) continue;
    const std::size_t size = values.bytes.size() / values.indices.size();
    for (std::size_t at = 0; at < values.indices.size(); ++at)
      component->tracker->unsettle(values.indices[at],
                                   std::span{values.bytes}.subspan(at * size, size));
  }
}

}  // namespace vitrine::detail::inline ecs
