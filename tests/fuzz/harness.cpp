// Memory is counted by a sanitizer's hooks, or else by replacing operator new. The linker sends
// mmap here too. Without a sanitizer, only Linux counts.
#include "fuzz/harness.hpp"

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <new>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define VITRINE_SANITIZER_COUNTS
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define VITRINE_SANITIZER_COUNTS
#endif
#endif

#if defined(__linux__)
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace {

std::atomic<std::int64_t> held{0};
std::atomic<std::int64_t> most_held{INT64_MAX};

[[maybe_unused]] void count_taken(std::size_t size) {
  if (size <= SIZE_MAX / 4 && (held += static_cast<std::int64_t>(size)) <= most_held) return;
  if (most_held.exchange(INT64_MAX) == INT64_MAX) return;
  std::fprintf(stderr, "an allocation of %zu bytes\n", size);
  vitrine::fuzz::fail("the input takes more memory than its size allows");
}

[[maybe_unused]] void count_returned(std::size_t size) { held -= static_cast<std::int64_t>(size); }

}  // namespace

#if defined(VITRINE_SANITIZER_COUNTS)

extern "C" std::size_t __sanitizer_get_allocated_size(const volatile void* memory);
extern "C" int __sanitizer_get_ownership(const volatile void* memory);
extern "C" int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*,
                                                                  std::size_t),
                                                         void (*)(const volatile void*));

[[maybe_unused]] const int hooks_installed = __sanitizer_install_malloc_and_free_hooks(
    [](const volatile void*, std::size_t size) { count_taken(size); },
    [](const volatile void* memory) {
      if (__sanitizer_get_ownership(memory) != 0) {
        count_returned(__sanitizer_get_allocated_size(memory));
      }
    });

#elif defined(__linux__)

// The standard library's other forms call these.
void* operator new(std::size_t size, std::align_val_t alignment) {
  count_taken(size);
  void* memory = memalign(static_cast<std::size_t>(alignment), size);
  if (memory == nullptr) vitrine::fuzz::fail("out of memory");
  held += static_cast<std::int64_t>(malloc_usable_size(memory) - size);
  return memory;
}

void* operator new(std::size_t size) {
  return operator new(size, std::align_val_t{alignof(std::max_align_t)});
}

void operator delete(void* memory) noexcept {
  count_returned(malloc_usable_size(memory));
  std::free(memory);
}

void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { operator delete(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept {
  operator delete(memory);
}

#endif

#if defined(VITRINE_WRAPS_MMAP)
extern "C" {

void* __real_mmap(void*, std::size_t, int, int, int, off_t);
int __real_munmap(void*, std::size_t);

void* __wrap_mmap(void* address, std::size_t size, int access, int flags, int file, off_t offset) {
  count_taken(size);
  return __real_mmap(address, size, access, flags, file, offset);
}

int __wrap_munmap(void* address, std::size_t size) {
  count_returned(size);
  return __real_munmap(address, size);
}
}
#endif

namespace vitrine::fuzz {

void fail(std::string_view what) {
  std::fprintf(stderr, "FAILED: %.*s\n", static_cast<int>(what.size()), what.data());
  std::abort();
}

Budget::Budget(std::size_t input_size, const Allowance& allowance)
    : seconds_(allowance.seconds + allowance.seconds_per_byte * static_cast<double>(input_size)) {
  most_held =
      held + static_cast<std::int64_t>(allowance.bytes + allowance.bytes_per_byte * input_size);
}

Budget::~Budget() {
  most_held = INT64_MAX;
  require(static_cast<double>(std::clock() - start_) / CLOCKS_PER_SEC <= seconds_,
          "the input takes more time than its size allows");
}

}  // namespace vitrine::fuzz
