#include <gtest/gtest.h>
#include <sys/mman.h>

#include "fuzz/harness.hpp"

namespace vitrine::fuzz {
namespace {

constexpr Allowance small{.bytes = 1 << 20, .bytes_per_byte = 1 << 10};

void allocate(std::size_t input_size, std::size_t bytes, int times) {
  const Budget budget(input_size, small);
  for (int i = 0; i < times; ++i) {
    void* volatile memory = ::operator new(bytes);
    ::operator delete(memory);
  }
}

TEST(BudgetDeathTest, CountsWhatIsHeldAgainstTheSizeOfTheInput) {
  allocate(0, 1 << 19, 10);
  allocate(2048, 2 << 20, 1);
  EXPECT_DEATH(allocate(100, 2 << 20, 1), "more memory than its size allows");
}

TEST(BudgetDeathTest, CountsMappedMemory) {
  const auto map = [] {
    const Budget budget(100, small);
    return mmap(nullptr, 2 << 20, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  };
  EXPECT_DEATH(map(), "more memory than its size allows");
}

TEST(BudgetDeathTest, CountsProcessorTime) {
  const auto spin = [] {
    const Budget budget(0, {.seconds = 0.001});
    for (const std::clock_t start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 100;) {
    }
  };
  EXPECT_DEATH(spin(), "more time than its size allows");
}

}  // namespace
}  // namespace vitrine::fuzz
