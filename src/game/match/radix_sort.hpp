// A stable radix sort from the highest digit down. Each pass looks only at the bits in which its
// keys differ, so clustered keys (the exponents of floats, small ids in 64 bits) cost no extra
// passes, and after the first pass the work stays in the cache.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "base/buffer_pool.hpp"
#include "game/match/stop.hpp"

namespace vitrine::analysis {

// Uninitialised, and on huge pages if large: page faults would cost as much as a sort.
template <class T>
[[nodiscard]] std::shared_ptr<T[]> allocate_array(std::size_t count) {
  if (count * sizeof(T) < std::size_t{1} << 20) return std::shared_ptr<T[]>(new T[count]);
  const detail::Buffer buffer = require_memory(detail::BufferPool().acquire(count * sizeof(T)));
  return {buffer.owner, reinterpret_cast<T*>(buffer.bytes.data())};
}

#pragma pack(push, 4)
template <class Key>
struct Keyed {
  Key key;
  std::uint32_t index;
};
#pragma pack(pop)

namespace radix {

inline constexpr std::size_t insertion_limit = 32;
inline constexpr int max_digit_bits = 11;

// `from` may be `to`.
template <class Key>
void insertion_sort(const Keyed<Key>* from, Keyed<Key>* to, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const Keyed<Key> item = from[i];
    std::size_t place = i;
    for (; place > 0 && to[place - 1].key > item.key; --place) to[place] = to[place - 1];
    to[place] = item;
  }
}

// Sorts what is in `items` into `result`, which is either `items` or `spare`.
template <class Key>
void sort_into(Keyed<Key>* items, Keyed<Key>* spare, Keyed<Key>* result, std::size_t count,
               const Stop& stop) {
  if (count <= insertion_limit) return insertion_sort(items, result, count);
  Key low = items[0].key;
  Key high = low;
  for (std::size_t i = 1; i < count; ++i) {
    const Key key = items[i].key;
    low = std::min(low, key);
    high = std::max(high, key);
  }
  if (low == high || stop.stop_requested()) {
    if (result != items) std::copy_n(items, count, result);
    return;
  }
  const int bits = std::min(max_digit_bits, static_cast<int>(std::bit_width(count)));
  const int shift = std::max(0, static_cast<int>(std::bit_width(Key(high - low))) - bits);
  const std::size_t digits = static_cast<std::size_t>((high - low) >> shift) + 1;

  std::array<std::uint32_t, 1U << max_digit_bits> ends;
  std::fill_n(ends.begin(), digits, 0U);
  for (std::size_t i = 0; i < count; ++i) ++ends[(items[i].key - low) >> shift];
  std::uint32_t total = 0;
  for (std::size_t digit = 0; digit < digits; ++digit) total += std::exchange(ends[digit], total);
  for (std::size_t i = 0; i < count; ++i) spare[ends[(items[i].key - low) >> shift]++] = items[i];

  // Neighbouring small buckets are finished by one insertion sort, in which no item moves far.
  std::size_t done = 0;
  std::size_t first = 0;
  for (std::size_t digit = 0; digit < digits; first = ends[digit++]) {
    const std::size_t size = ends[digit] - first;
    if (size <= insertion_limit) continue;
    insertion_sort(spare + done, result + done, first - done);
    sort_into(spare + first, items + first, result + first, size, stop);
    done = ends[digit];
  }
  insertion_sort(spare + done, result + done, count - done);
}

}  // namespace radix

// `spare` needs room for as many items. If stopped, it leaves them in no useful order.
template <class Key>
void radix_sort(std::span<Keyed<Key>> items, Keyed<Key>* spare, const Stop& stop = {}) {
  const auto by_key = [](const Keyed<Key>& a, const Keyed<Key>& b) { return a.key < b.key; };
  if (std::is_sorted(items.begin(), items.end(), by_key)) return;
  radix::sort_into(items.data(), spare, items.data(), items.size(), stop);
}

template <class Key>
void radix_sort(std::span<Keyed<Key>> items, const Stop& stop = {}) {
  radix_sort(items, allocate_array<Keyed<Key>>(items.size()).get(), stop);
}

// The items with this key, among sorted ones.
template <class Key>
[[nodiscard]] std::span<const Keyed<Key>> with_key(std::span<const Keyed<Key>> items, Key key) {
  const auto first = std::partition_point(items.begin(), items.end(),
                                          [&](const Keyed<Key>& item) { return item.key < key; });
  return {first, std::find_if(first, items.end(),
                              [&](const Keyed<Key>& item) { return item.key != key; })};
}

}  // namespace vitrine::analysis
