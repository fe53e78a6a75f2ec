#include "game/ecs/storage/change_tracker.hpp"

#include "game/ecs/storage/entity_store.hpp"
#include "game/value/walks.hpp"

#include <vitrine/reflect.hpp>

#include <algorithm>
#include <cstring>

namespace vitrine::detail::inline ecs {
namespace {

constexpr std::uint32_t slots_per_sweep = 32;
constexpr std::size_t rounds_in_credit = 4;
constexpr std::size_t most_lent_in_snapshot = 1024;

// memcmp without the call, for the sizes that most components have.
VITRINE_INLINE bool bytes_differ(const std::byte* a, const std::byte* b, std::size_t size) {
  if (size > 32 || size % 4 != 0) return std::memcmp(a, b, size) != 0;
  for (std::size_t at = 0; at < size; at += 4) {
    if (load_bytes<std::uint32_t>(a + at) != load_bytes<std::uint32_t>(b + at)) return true;
  }
  return false;
}

// An assignment may or may not copy the padding, which must not count as a change.
std::vector<std::byte> value_bits_of(Allocator& allocator, const TypeInfo& type) {
  const std::size_t size = stored_size(type);
  if (!type.trivial || size == 0 || type.operations.clear_padding == nullptr) return {};
  std::byte* object = allocator.allocate(size, type.alignment);
  std::memset(object, 0xFF, size);
  type.operations.clear_padding(type, object);
  std::vector<std::byte> bits(object, object + size);
  allocator.free(object, size, type.alignment);
  if (std::all_of(bits.begin(), bits.end(), [](std::byte part) { return part == std::byte{0xFF}; }))
    bits.clear();
  return bits;
}

}  // namespace

ChangeTracker::ChangeTracker(EntityStore& store, const Component& component)
    : store_(&store),
      component_(&component),
      comparable_(component.plain),
      stable_(component.options.storage == Storage::stable),
      compares_all_(stable_),
      known_size_(comparable_ ? component.size : sizeof(std::uint64_t)),
      value_bits_(value_bits_of(store.allocator, *component.type)),
      removals_(store.allocator, type_of<Entity>()) {}

ChangeTracker::~ChangeTracker() {
  for_each_page([&](Page& page, std::uint32_t) { store_->allocator.free(&page, page_bytes()); });
}

void ChangeTracker::Round::insert(std::uint32_t index) {
  if (members.contains(index)) return;
  members.insert(index);
  ++size;
  credit += rounds_in_credit;
}

void ChangeTracker::Round::erase(std::uint32_t index) {
  if (!members.contains(index)) return;
  members.erase(index);
  --size;
}

void ChangeTracker::inherit(std::uint32_t index, const void* value) {
  inherited_.insert(index);
  added(index, value);
}

void ChangeTracker::added(std::uint32_t index, const void* value) {
  const std::size_t number = index / page_rows;
  if (number >= pages_.size()) pages_.resize(number + 1);
  if (pages_[number] == nullptr)
    pages_[number] = ::new (store_->allocator.allocate(page_bytes())) Page{};
  changed(index, value);
  pages_[number]->added[index % page_rows] = latest_;
}

void ChangeTracker::changed(std::uint32_t index, const void* value) {
  Page* page = page_of(index);
  // An exception may have cut the announcement of its addition short.
  if (page == nullptr) return added(index, value);
  const std::uint32_t row = index % page_rows;
  latest_ = page->latest[row / 64] = page->changed[row] = tick_.load(std::memory_order_relaxed);
  if (comparable_) return copy_bytes(known_bytes(index), value, known_size_);
  std::atomic<std::uint8_t>& state = page->suspects[row];
  state.store(state.load(std::memory_order_relaxed) & (lent | look_again),
              std::memory_order_relaxed);
  if (is_hashed(index)) store_bytes(known_bytes(index), hash_of(value));
}

void ChangeTracker::removed(Entity entity) {
  const std::uint32_t index = entity.index();
  if (!knows(index)) return;
  Page& page = *page_of(index);
  page.added[index % page_rows] = page.changed[index % page_rows] = 0;
  page.suspects[index % page_rows].store(0, std::memory_order_relaxed);
  lent_.erase(index);
  inherited_.erase(index);
  if (removals_.cursors().empty()) return;
  ::new (removals_.room()) Entity{entity};
  removals_.commit();
}

inline const void* ChangeTracker::value_at(std::uint32_t index) const {
  if (!knows(index)) return nullptr;
  if (!component_->keeps_bases()) return value_of(*store_, *component_, store_->index.at(index));
  const Record record = store_->entities.record(index);
  const std::uint64_t chunk = record.chunk_for({index, record.generation()});
  const std::byte* base = chunk < component_->bases.size() ? component_->bases[chunk] : nullptr;
  return base != nullptr ? base + std::size_t{record.row()} * component_->size : nullptr;
}

bool ChangeTracker::is_hashed(std::uint32_t index) const {
  return stable_ || lent_.members.contains(index) || inherited_.members.contains(index);
}

std::uint64_t ChangeTracker::hash_of(const void* value) const {
  return value::hash(value::Live(*component_->type, value),
                     stable_ ? value::Hashed::all_bytes : value::Hashed::addresses);
}

inline bool ChangeTracker::differs(std::uint32_t index, const void* value) const {
  const std::byte* known = known_bytes(index);
  if (!comparable_) {
    const auto state = page_of(index)->suspects[index % page_rows].load(std::memory_order_relaxed);
    return (state & handed_out) != 0 ||
           (is_hashed(index) && load_bytes<std::uint64_t>(known) != hash_of(value));
  }
  if (value_bits_.empty())
    return bytes_differ(known, static_cast<const std::byte*>(value), known_size_);
  std::byte difference{};
  for (std::size_t at = 0; at < known_size_; ++at)
    difference |= (known[at] ^ static_cast<const std::byte*>(value)[at]) & value_bits_[at];
  return difference != std::byte{};
}

inline bool ChangeTracker::check(std::uint32_t index) {
  const void* value = value_at(index);
  if (value == nullptr || !differs(index, value)) return false;
  changed(index, value);
  return true;
}

template <class F>
void ChangeTracker::for_each_known(F visit) const {
  for_each_page([&](const Page& page, std::uint32_t first) {
    for (std::uint32_t row = 0; row < page_rows; ++row) {
      if (page.changed[row] != 0) visit(first + row);
    }
  });
}

inline void ChangeTracker::settle(Page& page, std::uint32_t index) {
  std::atomic<std::uint8_t>& state = page.suspects[index % page_rows];
  const bool was_lent = (state.load(std::memory_order_relaxed) & lent) != 0;
  if (was_lent) lent_.insert(index);
  check(index);
  state.store(was_lent ? look_again : 0, std::memory_order_relaxed);
  if (was_lent) note_suspect(page);
}

void ChangeTracker::settle(std::uint32_t index) {
  if (knows(index)) settle(*page_of(index), index);
}

template <class F>
void ChangeTracker::for_each_suspect(const Page& page, std::uint32_t first, F visit) const {
  for (std::uint32_t start = 0; start < page_rows; start += sizeof(std::uint64_t)) {
    if (load_bytes<std::uint64_t>(&page.suspects[start]) == 0) continue;
    for (std::uint32_t row = start; row < start + sizeof(std::uint64_t); ++row) {
      if (page.suspects[row].load(std::memory_order_relaxed) != 0) visit(first + row);
    }
  }
}

void ChangeTracker::settle() {
  if (!has_suspects_.load(std::memory_order_relaxed)) return;
  has_suspects_.store(false, std::memory_order_relaxed);
  for_each_page([&](Page& page, std::uint32_t first) {
    if (!page.has_suspects.load(std::memory_order_relaxed)) return;
    page.has_suspects.store(false, std::memory_order_relaxed);
    for_each_suspect(page, first, [&](std::uint32_t index) { settle(page, index); });
  });
}

bool ChangeTracker::sweep(Round& round, std::size_t allowance) {
  round.credit = std::min(round.credit + allowance, rounds_in_credit * round.size);
  std::size_t left = std::min(round.size, round.credit);
  round.credit -= left;
  std::size_t word = round.next / 64;
  std::uint64_t bits = round.members.word(word) & ~std::uint64_t{0} << round.next % 64;
  for (; left != 0; --left, bits &= bits - 1) {
    while (bits == 0) {
      word = word + 1 < round.members.word_count() ? word + 1 : 0;
      bits = round.members.word(word);
    }
    const auto index = static_cast<std::uint32_t>(word * 64 + std::countr_zero(bits));
    if (check(index)) return true;
    round.next = index + 1;
  }
  return false;
}

void ChangeTracker::sweep(std::size_t allowance) {
  if (component_->size == 0) return;
  compares_all_ = compares_all_ || sweep(lent_, allowance) || sweep(inherited_, allowance / 8);
  const std::uint32_t slots =
      comparable_ && component_->written_by_loops ? store_->entities.next_unused : 0;
  for (std::uint32_t left = std::min(slots, slots_per_sweep); left != 0 && !compares_all_; --left) {
    if (next_swept_ >= slots) next_swept_ = 0;
    compares_all_ = check(next_swept_++);
  }
  if (compares_all_) for_each_known([&](std::uint32_t index) { check(index); });
}

void ChangeTracker::list_unsettled(std::vector<std::uint32_t>& indices,
                                   std::vector<std::byte>& bytes) {
  const auto list = [&](std::uint32_t index) {
    // What is not plain data is sure to count as changed, so it may as well do so now.
    if (!comparable_) return void(check(index));
    const void* value = value_at(index);
    if (value != nullptr && differs(index, value)) indices.push_back(index);
  };
  for_each_page([&](const Page& page, std::uint32_t first) {
    if (page.has_suspects.load(std::memory_order_relaxed)) for_each_suspect(page, first, list);
  });
  const std::size_t suspects = indices.size();
  if (compares_all_) {
    for_each_known(list);
  } else if (lent_.size <= most_lent_in_snapshot) {
    lent_.members.for_each(list);
  }
  std::inplace_merge(indices.begin(), indices.begin() + static_cast<std::ptrdiff_t>(suspects),
                     indices.end());
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
  for (const std::uint32_t index : indices) {
    bytes.insert(bytes.end(), known_bytes(index), known_bytes(index) + known_size_);
    for (std::size_t at = 0; at < value_bits_.size(); ++at)
      bytes[bytes.size() - known_size_ + at] &= value_bits_[at];
  }
}

void ChangeTracker::unsettle(std::uint32_t index, std::span<const std::byte> known) {
  const void* value = value_at(index);
  if (value == nullptr) return;
  if (!comparable_ || known.size() != known_size_) return changed(index, value);
  std::copy(known.begin(), known.end(), known_bytes(index));
  suspect(index);
}

std::byte* ChangeTracker::known_bytes(std::uint32_t index) const {
  return reinterpret_cast<std::byte*>(pages_[index / page_rows] + 1) +
         index % page_rows * known_size_;
}

}  // namespace vitrine::detail::inline ecs
