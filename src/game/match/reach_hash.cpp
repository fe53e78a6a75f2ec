#include "game/match/reach_hash.hpp"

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

// They are numbered as they are met, so a cycle ends.
std::uint64_t ReachHash::of_objects_from(Value pointer) {
  const auto [known, is_new] = known_.try_emplace(detail::shared_key(pointer));
  if (!is_new) return known->second;
  std::vector<Value> objects;
  std::map<detail::SharedKey, std::uint64_t> numbers;
  const auto number_of = [&](Value next) {
    const auto [found, is_first] = numbers.try_emplace(detail::shared_key(next), numbers.size());
    if (is_first && next.length() != 0) objects.push_back(next.child(0));
    return found->second;
  };
  std::uint64_t seed = number_of(pointer);
  for (std::size_t at = 0; at < objects.size(); ++at)  // NOLINT(modernize-loop-convert): it grows.
    seed = up_to_pointers(objects[at], seed, number_of);
  return known->second = seed;
}

}  // namespace vitrine::analysis
