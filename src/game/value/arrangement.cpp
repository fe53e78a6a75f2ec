#include "game/value/arrangement.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "game/value/walks.hpp"

namespace vitrine::value {
namespace {

bool is_table(LiveType type) { return type->operations.arrange != nullptr; }
bool is_shared(LiveType type) { return type->form == Form::shared; }
bool is_arranged(LiveType type) { return is_table(type) || is_shared(type); }
// What a shared_ptr<const T> leads to does not go back.
bool goes_back(LiveType type) {
  return type->proxy == nullptr && !(is_shared(type) && type->read_only);
}

// Visits each hash table and the first pointer to each shared object, in an order that depends only
// on what the values hold. It has its own stack, since pointers may form long chains.
template <class Visit>
void for_each_arranged(const TypeInfo& type, std::span<const void* const> values, Visit visit) {
  std::map<const TypeInfo*, bool> holders;
  Visited objects;
  Visited constants;
  std::vector<Live> waiting;
  const auto add = [&](Live part) {
    if (is_scalar(part.kind())) return;
    const auto [known, is_new] = holders.try_emplace(&part.type());
    if (is_new) known->second = holds(part.typed(), &is_arranged, &goes_back);
    if (known->second) waiting.push_back(part);
  };
  for (const void* value : values) {
    add({type, value});
    while (!waiting.empty()) {
      const Live part = waiting.back();
      waiting.pop_back();
      if (is_shared(part.typed())) {
        Visited& met = part.type().read_only ? constants : objects;
        if (part.length() == 0 || !met.insert(part.child(0).record()).second) continue;
      }
      if (is_arranged(part.typed())) visit(part);
      if (goes_back(part.typed())) part.for_each_child(add);
    }
  }
}

// For each element in the table's own order, its place among elements(), which are sorted.
std::vector<std::size_t> ranks_of(Live table) {
  const auto sorted = table.elements();
  std::vector<void*> own(sorted.size());
  table.type().operations.addresses(table.type(), table.record(), own.data());
  std::vector<std::size_t> by_address(sorted.size());
  std::iota(by_address.begin(), by_address.end(), std::size_t{0});
  const auto address = [&](std::size_t rank) { return sorted[rank].object(); };
  std::ranges::sort(by_address, {}, address);
  std::vector<std::size_t> ranks;
  ranks.reserve(own.size());
  for (void* element : own)
    ranks.push_back(*std::ranges::lower_bound(by_address, element, {}, address));
  return ranks;
}

}  // namespace

bool Arrangement::matters_to(const TypeInfo& type, bool is_copied) {
  const auto shares_one = [](LiveType part) {
    return is_shared(part) && holds(part, &is_table, &goes_back);
  };
  return is_copied ? holds(LiveType(type), shares_one, &goes_back)
                   : holds(LiveType(type), &is_arranged, &goes_back);
}

Arrangement::Arrangement(const TypeInfo& type, std::span<const void* const> values) {
  for_each_arranged(type, values, [&](Live part) {
    const TypeInfo& of = part.type();
    if (is_table(of)) {
      tables_.push_back({&of, of.operations.bucket_count(of, part.record()), ranks_of(part)});
    } else {
      pointers_.emplace_back(of, [&](void* raw) { of.operations.copy(of, raw, part.record()); });
    }
  });
}

void Arrangement::lend_objects(SharedObjects& shared) const {
  for (const reflect::ScratchObject& pointer : pointers_)
    shared.adopt({pointer.type(), pointer.get()});
}

void Arrangement::order_tables(const TypeInfo& type, std::span<const void* const> values) const {
  if (tables_.empty()) return;
  auto next = tables_.begin();
  for_each_arranged(type, values, [&](Live part) {
    const TypeInfo& of = part.type();
    if (!is_table(of) || next == tables_.end()) return;
    const Table& old = *next++;
    // They differ only where a value has not come back whole.
    if (old.type != &of || old.ranks.size() != part.length()) return;
    const std::vector<std::size_t> ranks = ranks_of(part);
    std::vector<std::size_t> places(ranks.size());
    for (std::size_t place = 0; place < ranks.size(); ++place) places[ranks[place]] = place;
    std::vector<std::size_t> order = old.ranks;
    for (std::size_t& rank : order) rank = places[rank];
    of.operations.arrange(of, part.object(), old.buckets, order.data());
  });
}

std::size_t Arrangement::byte_count() const {
  std::size_t bytes = tables_.capacity() * sizeof(Table);
  for (const Table& table : tables_) bytes += table.ranks.capacity() * sizeof(std::size_t);
  for (const reflect::ScratchObject& pointer : pointers_)
    bytes += sizeof pointer + pointer.type().size;
  return bytes;
}

}  // namespace vitrine::value
