#include "game/match/reach_hash.hpp"

#include <algorithm>

#include "base/checksum.hpp"
#include "game/value/walks.hpp"

namespace vitrine::analysis {

// name(pointer) gives the number that stands for a shared object.
template <class Name>
std::uint64_t ReachHash::up_to_pointers(Value value, std::uint64_t seed, const Name& name) const {
  if (holds_shared_.empty() || !holds_shared_[value.type_index()] || value.type().size == 0)
    return hash(value, value::Hashed::addresses, seed);
  if (value.identity() != 0) return detail::hash_bytes({}, ~seed + name(resolved(value)));
  seed =
      detail::hash_bytes(detail::text_bytes(value.text().value_or("")), seed + value.child_count());
  value.for_each_child([&](Value part) { seed = up_to_pointers(part, seed, name); });
  return seed;
}

std::uint64_t ReachHash::of(Value value, std::uint64_t seed) {
  return up_to_pointers(value, seed, [&](Value pointer) { return of_objects_from(pointer); });
}

// Objects that lead to each other get one hash. Tarjan's search finds them, without recursion.
std::uint64_t ReachHash::of_objects_from(Value pointer) {
  struct Visit {
    Object* object;
    std::vector<Value> pointers;  // yet to be followed
    std::size_t earliest;         // of the unfinished objects that it reaches
  };
  std::vector<Visit> path;
  std::vector<Object*> unfinished;
  const auto meet = [&](Value next) -> Object& {
    const auto [known, is_new] =
        known_.try_emplace(detail::shared_key(next), Object{known_.size()});
    Object& object = known->second;
    if (!is_new) return object;
    unfinished.push_back(&object);
    Visit& visit = path.emplace_back(Visit{&object, {}, object.number});
    if (next.length() == 0) return object;
    object.hash = up_to_pointers(next.child(0), next.identity(), [&](Value inner) {
      return visit.pointers.emplace_back(inner).identity();
    });
    return object;
  };

  const Object& root = meet(pointer);
  while (!path.empty()) {
    const std::size_t depth = path.size();
    if (!path.back().pointers.empty()) {
      const Object& next = meet(path.back().pointers.back());
      if (path.size() != depth) continue;  // It is met again once it has been visited.
      Visit& visit = path.back();
      visit.pointers.pop_back();
      if (next.is_finished) visit.object->hash += detail::hash_bytes({}, next.hash);
      if (!next.is_finished) visit.earliest = std::min(visit.earliest, next.number);
      continue;
    }
    const Visit done = std::move(path.back());
    path.pop_back();
    if (done.earliest < done.object->number) {
      path.back().earliest = std::min(path.back().earliest, done.earliest);
      continue;
    }
    std::uint64_t sum = 0;
    const auto first =
        std::ranges::lower_bound(unfinished, done.object->number, {}, &Object::number);
    for (auto member = first; member != unfinished.end(); ++member) sum += (*member)->hash;
    for (auto member = first; member != unfinished.end(); ++member)
      **member = {(*member)->number, sum, true};
    unfinished.erase(first, unfinished.end());
  }
  return root.hash + pointer.identity();
}

}  // namespace vitrine::analysis
