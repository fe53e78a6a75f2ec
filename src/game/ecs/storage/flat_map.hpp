#pragma once

#include <vitrine/detail/type_key.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace vitrine::detail::inline ecs {

// Folds one more word into a key.
inline std::uint64_t hash_step(std::uint64_t hash, std::uint64_t word) {
  return (hash ^ hash >> 29 ^ word) * 0x9E3779B97F4A7C15ULL;
}

// A hash map from numbers to small values, in one array. It allocates only to grow.
template <class V>
class FlatMap {
 public:
  [[nodiscard]] bool empty() const { return size_ == 0; }

  [[nodiscard]] VITRINE_INLINE V* find(std::uint64_t key) {
    if (size_ == 0) return nullptr;
    Slot& slot = slots_[position(key)];
    return slot.used ? &slot.value : nullptr;
  }

  V& operator[](std::uint64_t key) {
    if (V* known = find(key)) return *known;
    if (2 * (size_ + 1) > slots_.size()) grow();
    Slot& slot = slots_[position(key)];
    slot = {key, V{}, true};
    ++size_;
    return slot.value;
  }

  void erase(std::uint64_t key) {
    if (find(key) == nullptr) return;
    std::size_t hole = position(key);
    // Close the hole with any later entry of the cluster whose probe passed over it.
    for (std::size_t at = (hole + 1) & mask_; slots_[at].used; at = (at + 1) & mask_) {
      if (((at - home(slots_[at].key)) & mask_) >= ((at - hole) & mask_)) {
        slots_[hole] = std::move(slots_[at]);
        hole = at;
      }
    }
    slots_[hole].used = false;
    --size_;
  }

  void clear() { *this = {}; }

  template <class F>
  void for_each(F visit) {
    for (Slot& slot : slots_) {
      if (slot.used) visit(slot.key, slot.value);
    }
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    V value{};
    bool used = false;
  };

  [[nodiscard]] std::size_t home(std::uint64_t key) const {
    return static_cast<std::size_t>(((key ^ key >> 32) * 0x9E3779B97F4A7C15ULL) >> 32) & mask_;
  }

  [[nodiscard]] VITRINE_INLINE std::size_t position(std::uint64_t key) const {
    std::size_t at = home(key);
    while (slots_[at].used && slots_[at].key != key) at = (at + 1) & mask_;
    return at;
  }

  void grow() {
    std::vector<Slot> old(slots_.empty() ? 4 : 2 * slots_.size());
    old.swap(slots_);
    mask_ = slots_.size() - 1;
    for (Slot& slot : old) {
      if (slot.used) slots_[position(slot.key)] = std::move(slot);
    }
  }

  std::vector<Slot> slots_;
  std::size_t mask_ = 0;
  std::size_t size_ = 0;
};

}  // namespace vitrine::detail::inline ecs
