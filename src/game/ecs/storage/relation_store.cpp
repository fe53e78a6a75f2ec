#include "game/ecs/storage/relation_store.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {

LinkId RelationStore::find(Entity source, Entity target) const {
  const List outgoing = list(source, Side::source);
  if (!target || outgoing.size == 0) return outgoing.first;
  const List incoming = list_at(target.index(), Side::target);
  const Side side = outgoing.size <= incoming.size ? Side::source : Side::target;
  const List shorter = side == Side::source ? outgoing : incoming;
  LinkId id = shorter.first;
  for (std::uint32_t left = shorter.size; left != 0; --left) {
    const Link& candidate = links_[id];
    if (candidate.source == source && candidate.pair.target == target) return id;
    id = candidate.next[index_of(side)];
  }
  return no_link;
}

bool RelationStore::leads_to(Entity start, Entity goal, bool exclusive) const {
  if (start == goal) return true;
  // This keeps building a long chain linear, from either end.
  if (!members(Side::target).contains(goal.index())) return false;
  if (exclusive) {
    for (LinkId up = find(start, {}); up != no_link; up = find(links_[up].pair.target, {})) {
      if (links_[up].pair.target == goal) return true;
    }
    return false;
  }
  IndexSet seen;
  std::vector<Entity> open{start};
  while (!open.empty() && !seen.contains(goal.index())) {
    const Entity next = open.back();
    open.pop_back();
    for_each(list(next, Side::source), Side::source, [&](const Link& pair) {
      if (!seen.contains(pair.pair.target.index())) open.push_back(pair.pair.target);
      seen.insert(pair.pair.target.index());
    });
  }
  return seen.contains(goal.index());
}

LinkId RelationStore::insert(Entity source, Entity target, void* data) {
  LinkId id = free_;
  if (id != no_link) {
    free_ = links_[id].next[0];
  } else {
    links_.ensure(next_unused_);
    id = next_unused_++;
  }
  Link& added = links_[id];
  added.source = source;
  added.pair = {target, data};
  added.sequence = ++sequence_;
  attach(id, Side::source);
  attach(id, Side::target);
  ++size_;
  return id;
}

VITRINE_INLINE void RelationStore::detach(LinkId id, Side side) {
  const std::size_t s = index_of(side);
  const Link& removed = links_[id];
  const std::uint32_t index = removed.end(side).index();
  VITRINE_ASSERT(links_[removed.next[s]].previous[s] == id, "a link is in its list");
  if (removed.next[s] == id) {
    members_[s].erase(index);
    return;
  }
  List& pairs = lists_[index].of[s];
  --pairs.size;
  if (pairs.first == id) pairs.first = removed.next[s];
  links_[removed.previous[s]].next[s] = removed.next[s];
  links_[removed.next[s]].previous[s] = removed.previous[s];
}

void RelationStore::erase(LinkId id) {
  VITRINE_ASSERT(id != no_link && size_ != 0, "an erased pair exists");
  detach(id, Side::source);
  detach(id, Side::target);
  links_[id].next[0] = free_;
  free_ = id;
  --size_;
}

void RelationStore::attach(LinkId id, Side side) {
  const std::size_t s = index_of(side);
  const std::uint32_t index = links_[id].end(side).index();
  List& pairs = lists_.ensure(index).of[s];
  if (members_[s].contains(index)) {
    ++pairs.size;
    place_before(id, pairs.first, side);
    return;
  }
  members_[s].insert(index);
  pairs = {id, 1};
  links_[id].next[s] = links_[id].previous[s] = id;
}

void RelationStore::place_before(LinkId id, LinkId successor, Side side) {
  const std::size_t s = index_of(side);
  const LinkId predecessor = links_[successor].previous[s];
  links_[id].next[s] = successor;
  links_[id].previous[s] = predecessor;
  links_[predecessor].next[s] = id;
  links_[successor].previous[s] = id;
}

void RelationStore::move_to(LinkId id, std::size_t position) {
  VITRINE_ASSERT(id != no_link, "a moved pair exists");
  constexpr std::size_t s = index_of(Side::target);
  List& pairs = lists_[links_[id].pair.target.index()].of[s];
  if (pairs.size == 1) return;
  detach(id, Side::target);
  LinkId successor = pairs.first;
  if (position < pairs.size) {
    for (std::size_t step = 0; step < position; ++step) successor = links_[successor].next[s];
  }
  place_before(id, successor, Side::target);
  ++pairs.size;
  if (position == 0) pairs.first = id;
}

std::vector<const Link*> RelationStore::in_order(bool exclusive) const {
  std::vector<const Link*> all;
  all.reserve(size_);
  members(Side::target).for_each([&](std::uint32_t index) {
    for_each(list_at(index, Side::target), Side::target,
             [&](const Link& pair) { all.push_back(&pair); });
  });
  // With one target at most, the sources' lists have no order to keep.
  if (!exclusive) {
    std::ranges::sort(all, {}, &Link::sequence);
  }
  return all;
}

void RelationStore::clear() {
  for (IndexSet& side : members_) side.clear();
  free_ = no_link;
  next_unused_ = 1;
  size_ = 0;
}

void RelationStore::shrink() {
  if (size_ != 0) return;
  clear();
  for (IndexSet& side : members_) side = {};
  links_.clear();
  lists_.clear();
  values_.clear();
}

Entity follow_link(const RelationStore& store, Side far_side, std::uint32_t& link) {
  const Link& current = store.link(link);
  link = current.next[RelationStore::index_of(opposite(far_side))];
  return current.end(far_side);
}

}  // namespace vitrine::detail::inline ecs
