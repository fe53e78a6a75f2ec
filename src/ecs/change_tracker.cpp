#include "ecs/change_tracker.hpp"

#include <vitrine/reflect.hpp>

#include <cstring>

namespace vitrine::detail::inline ecs {

ChangeTracker::ChangeTracker(Allocator& allocator, const TypeInfo& type)
    : allocator_(&allocator),
      comparable_(type.trivial),
      copy_size_(type.trivial ? stored_size(type) : 0),
      removals_(allocator, type_of<Entity>()) {}

ChangeTracker::~ChangeTracker() {
  for_each_page([&](Page& page, std::uint32_t) { allocator_->free(&page, page_bytes()); });
}

void ChangeTracker::added(std::uint32_t index, const void* value) {
  changed(index, value);
  pages_[index / page_rows]->added[index % page_rows] = now();
}

void ChangeTracker::changed(std::uint32_t index, const void* value) {
  const std::size_t number = index / page_rows;
  if (number >= pages_.size()) pages_.resize(number + 1);
  if (pages_[number] == nullptr) pages_[number] = ::new (allocator_->allocate(page_bytes())) Page{};
  Page& page = *pages_[number];
  page.latest = page.changed[index % page_rows] = now();
  page.suspects[index % page_rows].store(false, std::memory_order_relaxed);
  copy_bytes(known_bytes(index), value, copy_size_);
}

void ChangeTracker::removed(Entity entity) {
  // An exception may have cut the announcement of its addition short.
  if (stamp(entity.index(), false) == 0) return;
  Page& page = *pages_[entity.index() / page_rows];
  const std::uint32_t row = entity.index() % page_rows;
  page.added[row] = page.changed[row] = 0;
  page.suspects[row].store(false, std::memory_order_relaxed);
  if (removals_.cursors().empty()) return;
  ::new (removals_.room()) Entity{entity};
  removals_.commit();
}

void ChangeTracker::check(std::uint32_t index, const void* value) {
  pages_[index / page_rows]->suspects[index % page_rows].store(false, std::memory_order_relaxed);
  if (value == nullptr) return;
  if (!comparable_ || std::memcmp(known_bytes(index), value, copy_size_) != 0)
    changed(index, value);
}

std::byte* ChangeTracker::known_bytes(std::uint32_t index) const {
  return reinterpret_cast<std::byte*>(pages_[index / page_rows] + 1) +
         index % page_rows * copy_size_;
}

}  // namespace vitrine::detail::inline ecs
