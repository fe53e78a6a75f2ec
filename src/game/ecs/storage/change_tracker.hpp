// Remembers when each entity's component was last added or changed. It exists only for components
// that some query filters by change.
//
// Handing out a T& cannot tell whether it is written, so it only marks the entity as a suspect.
// Before a query looks, suspects are compared with a copy of their last known bytes, and stamped if
// they differ. A type that is not plain data has a hash in place of the copy, and counts as changed
// whenever it is handed out.
//
// A reference may be kept and written later. So one from `get` is compared at the next look too,
// and from then on by a sweep, which takes some more entities at each look. Once a sweep has found
// a write, the program is known to keep references, and each look compares every value.
#pragma once

#include "game/ecs/storage/allocator.hpp"
#include "game/ecs/storage/event_queue.hpp"
#include "game/ecs/storage/index_set.hpp"

#include <vitrine/entity.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace vitrine::detail::inline ecs {

struct Component;
struct EntityStore;

class ChangeTracker : Immovable {
 public:
  using Tick = std::uint64_t;

  ChangeTracker(EntityStore& store, const Component& component);
  ~ChangeTracker();

  // For a value that was there before the tracker, and so may have been lent unseen.
  void inherit(std::uint32_t index, const void* value);
  void added(std::uint32_t index, const void* value);
  void changed(std::uint32_t index, const void* value);
  void removed(Entity entity);

  // For a reference that a loop has had, and for one that may be kept. Safe from several threads.
  void suspect(std::uint32_t index) { mark(index, handed_out); }
  void lend(std::uint32_t index) { mark(index, handed_out | lent); }

  // Turns suspects into changes.
  void settle();
  void settle(std::uint32_t index);
  // Looks for writes through references that were kept. It compares `allowance` values on average,
  // and so all of them if they are few or it is called rarely.
  void sweep(std::size_t allowance);

  // For a snapshot, which must not bear on what queries see later: the values that differ from
  // their known bytes, and those bytes.
  void list_unsettled(std::vector<std::uint32_t>& indices, std::vector<std::byte>& bytes);
  void unsettle(std::uint32_t index, std::span<const std::byte> known);

  // The time of the last stamp. After advance(), new ones are later than what it returns.
  [[nodiscard]] Tick latest() const { return latest_; }
  Tick advance() { return tick_.fetch_add(1, std::memory_order_relaxed); }

  // Whether the entity in that slot has the component.
  [[nodiscard]] bool knows(std::uint32_t index) const {
    const Page* page = page_of(index);
    return page != nullptr && page->changed[index % page_rows] != 0;
  }

  // Calls visit(number, bits) with the words of an IndexSet of those stamped after `since`.
  template <class F>
  void for_each_word_since(Tick since, bool additions, F visit) const {
    for_each_page([&](const Page& page, std::uint32_t first) {
      for (std::uint32_t word = 0; word < page_rows / 64; ++word) {
        if (page.latest[word] <= since) continue;
        const Tick* stamps = (additions ? page.added : page.changed) + word * 64;
        std::uint64_t bits = 0;
        for (unsigned bit = 0; bit < 64; ++bit) bits |= std::uint64_t{stamps[bit] > since} << bit;
        if (bits != 0) visit(first / 64 + word, bits);
      }
    });
  }

  [[nodiscard]] EventQueue& removals() { return removals_; }

 private:
  static constexpr std::uint32_t page_rows = 256;

  enum Suspicion : std::uint8_t { handed_out = 1, lent = 2, look_again = 4 };

  // Followed by the last known bytes of its rows.
  struct Page {
    Tick latest[page_rows / 64];
    std::atomic<bool> has_suspects;
    std::atomic<std::uint8_t> suspects[page_rows];
    Tick added[page_rows];
    Tick changed[page_rows];
  };

  // Entities that a sweep takes in turn.
  struct Round {
    IndexSet members;
    std::size_t size = 0;
    std::size_t credit = 0;
    std::uint32_t next = 0;

    void insert(std::uint32_t index);
    void erase(std::uint32_t index);
  };

  [[nodiscard]] Page* page_of(std::uint32_t index) const {
    return index / page_rows < pages_.size() ? pages_[index / page_rows] : nullptr;
  }

  void mark(std::uint32_t index, unsigned suspicion) {
    Page* page = page_of(index);
    if (page == nullptr) return;
    std::atomic<std::uint8_t>& state = page->suspects[index % page_rows];
    state.store(static_cast<std::uint8_t>(state.load(std::memory_order_relaxed) | suspicion),
                std::memory_order_relaxed);
    note_suspect(*page);
  }
  void note_suspect(Page& page) {
    if (page.has_suspects.load(std::memory_order_relaxed)) return;
    page.has_suspects.store(true, std::memory_order_relaxed);
    has_suspects_.store(true, std::memory_order_relaxed);
  }

  template <class F>
  void for_each_page(F visit) const {
    for (std::size_t page = 0; page < pages_.size(); ++page) {
      if (pages_[page] != nullptr)
        visit(*pages_[page], static_cast<std::uint32_t>(page) * page_rows);
    }
  }
  template <class F>
  void for_each_suspect(const Page& page, std::uint32_t first, F visit) const;

  [[nodiscard]] const void* value_at(std::uint32_t index) const;
  [[nodiscard]] bool is_hashed(std::uint32_t index) const;
  [[nodiscard]] std::uint64_t hash_of(const void* value) const;
  [[nodiscard]] bool differs(std::uint32_t index, const void* value) const;
  // Whether it has changed.
  bool check(std::uint32_t index);
  template <class F>
  void for_each_known(F visit) const;
  void settle(Page& page, std::uint32_t index);
  [[nodiscard]] bool sweep(Round& round, std::size_t allowance);
  [[nodiscard]] std::byte* known_bytes(std::uint32_t index) const;
  [[nodiscard]] std::size_t page_bytes() const { return sizeof(Page) + page_rows * known_size_; }

  EntityStore* store_;
  const Component* component_;
  bool comparable_;
  bool stable_;  // Others point to it, so any value may have been written at any time.
  bool compares_all_;
  std::size_t known_size_;
  std::vector<std::byte> value_bits_;  // Zero in the padding. Empty if there is none.
  std::atomic<bool> has_suspects_ = false;
  std::atomic<Tick> tick_ = 1;
  Tick latest_ = 0;
  std::vector<Page*> pages_;
  Round lent_;
  Round inherited_;
  std::uint32_t next_swept_ = 0;
  EventQueue removals_;
};

}  // namespace vitrine::detail::inline ecs
