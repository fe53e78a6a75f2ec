// Remembers when each entity's component was last added or changed. It exists only for components
// that some query filters by change.
//
// Handing out a T& cannot tell whether it is written, so it only marks the entity as a suspect.
// Before a query looks, suspects are compared with a copy of their last known bytes, and stamped if
// they differ. A type that is not plain data has no such copy: every suspect counts as changed.
#pragma once

#include "ecs/allocator.hpp"
#include "ecs/event_queue.hpp"

#include <vitrine/entity.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace vitrine::detail::inline ecs {

class ChangeTracker {
 public:
  using Tick = std::uint64_t;

  ChangeTracker(Allocator& allocator, const TypeInfo& type);
  ChangeTracker(const ChangeTracker&) = delete;
  ChangeTracker& operator=(const ChangeTracker&) = delete;
  ~ChangeTracker();

  void added(std::uint32_t index, const void* value);
  void changed(std::uint32_t index, const void* value);
  void removed(Entity entity);

  // Safe from several threads.
  void suspect(std::uint32_t index) {
    if (index / page_rows >= pages_.size() || pages_[index / page_rows] == nullptr) return;
    Page& page = *pages_[index / page_rows];
    page.suspects[index % page_rows].store(true, std::memory_order_relaxed);
    if (!page.has_suspects.load(std::memory_order_relaxed)) {
      page.has_suspects.store(true, std::memory_order_relaxed);
    }
  }

  // value_of(index) gives the present value of a suspect.
  template <class F>
  void settle(F value_of) {
    for_each_page([&](Page& page, std::uint32_t first) {
      if (!page.has_suspects.load(std::memory_order_relaxed)) return;
      page.has_suspects.store(false, std::memory_order_relaxed);
      for (std::uint32_t row = 0; row < page_rows; ++row) {
        if (page.suspects[row].load(std::memory_order_relaxed))
          check(first + row, value_of(first + row));
      }
    });
  }

  // Stamps so far are at most now(). After advance(), new ones are later than what it returns.
  [[nodiscard]] Tick now() const { return tick_.load(std::memory_order_relaxed); }
  Tick advance() { return tick_.fetch_add(1, std::memory_order_relaxed); }

  // 0 if the entity lacks the component.
  [[nodiscard]] Tick stamp(std::uint32_t index, bool addition) const {
    const Page* page = index / page_rows < pages_.size() ? pages_[index / page_rows] : nullptr;
    if (page == nullptr) return 0;
    return addition ? page->added[index % page_rows] : page->changed[index % page_rows];
  }

  // Visits the indices changed after `since`, in rising order, skipping untouched pages.
  template <class F>
  void for_each_since(Tick since, F visit) const {
    for_each_page([&](const Page& page, std::uint32_t first) {
      if (page.latest <= since) return;
      for (std::uint32_t row = 0; row < page_rows; ++row) {
        if (page.changed[row] > since) visit(first + row);
      }
    });
  }

  [[nodiscard]] EventQueue& removals() { return removals_; }

 private:
  static constexpr std::uint32_t page_rows = 256;

  // Followed by the last known bytes of its rows.
  struct Page {
    Tick latest;
    std::atomic<bool> has_suspects;
    std::atomic<bool> suspects[page_rows];
    Tick added[page_rows];
    Tick changed[page_rows];
  };

  template <class F>
  void for_each_page(F visit) const {
    for (std::size_t page = 0; page < pages_.size(); ++page) {
      if (pages_[page] != nullptr)
        visit(*pages_[page], static_cast<std::uint32_t>(page) * page_rows);
    }
  }

  void check(std::uint32_t index, const void* value);
  [[nodiscard]] std::byte* known_bytes(std::uint32_t index) const;
  [[nodiscard]] std::size_t page_bytes() const { return sizeof(Page) + page_rows * copy_size_; }

  Allocator* allocator_;
  bool comparable_;
  std::size_t copy_size_;
  std::atomic<Tick> tick_ = 1;
  std::vector<Page*> pages_;
  EventQueue removals_;
};

}  // namespace vitrine::detail::inline ecs
