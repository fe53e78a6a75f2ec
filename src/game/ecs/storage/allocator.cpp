#include "game/ecs/storage/allocator.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>

#include "base/bytes.hpp"

#if defined(__linux__)
#include <sys/mman.h>
#endif

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

namespace vitrine::detail::inline ecs {
namespace {

constexpr std::size_t smallest_slab = 8 << 10;
constexpr std::size_t huge_page = 2 << 20;
constexpr std::size_t largest_slab = 32 << 20;
constexpr std::size_t slabs_searched = 4;

// Columns whose sizes are multiples of a page would all compete for the same cache sets.
std::size_t block_size(std::size_t bytes) {
  const std::size_t size = round_up_to(std::max<std::size_t>(bytes, 1), Allocator::line);
  return size % 4096 == 0 ? size + 5 * Allocator::line : size;
}

// Sizes are multiples of 64, which leaves six bits for the alignment's exponent.
std::uint64_t size_class(std::size_t size, std::size_t alignment) {
  return size | static_cast<std::uint64_t>(std::countr_zero(alignment));
}

}  // namespace

Allocator::Allocator(std::pmr::memory_resource* upstream)
    : upstream_(upstream != nullptr ? upstream : std::pmr::new_delete_resource()),
      own_upstream_(upstream == nullptr) {}

Allocator::~Allocator() {
  for (const Slab& slab : slabs_) {
    ASAN_UNPOISON_MEMORY_REGION(slab.memory, slab.size);
    upstream_->deallocate(slab.memory, slab.size, slab.alignment);
  }
}

std::byte* Allocator::allocate(std::size_t bytes, std::size_t alignment) {
  const std::size_t size = block_size(bytes);
  alignment = std::max(alignment, line);
  const std::lock_guard lock{mutex_};
  FreeBlock*& first = free_lists_[size_class(size, alignment)];
  void* block = first;
  if (block != nullptr) {
    first = first->next;
  } else {
    block = carve(size, alignment);
  }
  ASAN_UNPOISON_MEMORY_REGION(block, std::max(bytes, sizeof(FreeBlock)));
  return static_cast<std::byte*>(block);
}

void Allocator::free(void* block, std::size_t bytes, std::size_t alignment) {
  const std::size_t size = block_size(bytes);
  const std::lock_guard lock{mutex_};
  FreeBlock*& first = free_lists_[size_class(size, std::max(alignment, line))];
  first = ::new (block) FreeBlock{first};
  ASAN_POISON_MEMORY_REGION(first + 1, size - sizeof(FreeBlock));
}

std::byte* Allocator::carve(std::size_t size, std::size_t alignment) {
  for (std::size_t at = slabs_.size() - std::min(slabs_.size(), slabs_searched);; ++at) {
    if (at == slabs_.size()) add_slab(size, alignment);
    Slab& slab = slabs_[at];
    const auto address = reinterpret_cast<std::uintptr_t>(slab.memory);
    const std::size_t start = round_up_to(address + slab.used, alignment) - address;
    if (start + size > slab.size) continue;
    slab.used = start + size;
    slab.handed_out += size;
    return slab.memory + start;
  }
}

void Allocator::add_slab(std::size_t size, std::size_t alignment) {
  // Small Worlds double. Large ones grow by a sixteenth, so that little lies unused.
  const bool huge = reserved_ + size > huge_page / 2;
  if (huge) {
    size = round_up_to(std::max(size, std::min(reserved_ / 16, largest_slab)), huge_page);
    if (own_upstream_) alignment = std::max(alignment, huge_page);
  } else {
    size = std::max({size, reserved_, smallest_slab});
  }
  slabs_.reserve(std::bit_ceil(slabs_.size() + 1));
  auto* memory = static_cast<std::byte*>(upstream_->allocate(size, alignment));
#if defined(MADV_HUGEPAGE)
  if (huge && own_upstream_) madvise(memory, size, MADV_HUGEPAGE);
#endif
  ASAN_POISON_MEMORY_REGION(memory, size);
  slabs_.push_back({memory, size, alignment, 0, 0});
  reserved_ += size;
}

void Allocator::trim() {
  const std::lock_guard lock{mutex_};
  std::ranges::sort(slabs_, {}, &Slab::memory);
  const auto slab_of = [&](const void* block) {
    const auto after =
        std::ranges::upper_bound(slabs_, block, std::less<const void*>{}, &Slab::memory);
    return static_cast<std::size_t>(after - slabs_.begin()) - 1;
  };

  std::vector<std::size_t> freed(slabs_.size());
  free_lists_.for_each([&](std::uint64_t key, FreeBlock* first) {
    for (; first != nullptr; first = first->next) freed[slab_of(first)] += key & ~(line - 1);
  });
  const auto unused = [&](std::size_t slab) { return freed[slab] == slabs_[slab].handed_out; };
  free_lists_.for_each([&](std::uint64_t, FreeBlock*& first) {
    for (FreeBlock** link = &first; *link != nullptr;) {
      if (unused(slab_of(*link))) {
        *link = (*link)->next;
      } else {
        link = &(*link)->next;
      }
    }
  });

  std::size_t kept = 0;
  for (std::size_t at = 0; at < slabs_.size(); ++at) {
    const Slab slab = slabs_[at];
    if (!unused(at)) {
      slabs_[kept++] = slab;
      continue;
    }
    ASAN_UNPOISON_MEMORY_REGION(slab.memory, slab.size);
    upstream_->deallocate(slab.memory, slab.size, slab.alignment);
    reserved_ -= slab.size;
  }
  slabs_.resize(kept);
}

}  // namespace vitrine::detail::inline ecs
