#include "base/buffer_pool.hpp"

#include <gtest/gtest.h>

#include <thread>

namespace vitrine::test {
namespace {

TEST(BufferPool, TakesBackABufferFromAnyThreadAndKeepsItUntilTrimmed) {
  detail::BufferPool pool;
  for (const std::size_t size : {std::size_t{0}, std::size_t{1000}, std::size_t{5} << 20}) {
    detail::Buffer buffer = pool.acquire(size);
    const std::byte* address = buffer.bytes.data();
    std::thread([dropped = std::move(buffer)] {}).join();
    EXPECT_EQ(pool.acquire(size).bytes.data(), address);

    pool.trim(std::chrono::hours(1));
    EXPECT_GT(pool.idle_bytes(), size / 2);
    pool.trim();
    EXPECT_EQ(pool.idle_bytes(), 0U);
  }
}

TEST(BufferPool, ReportsALackOfMemory) {
  EXPECT_EQ(detail::BufferPool().acquire(SIZE_MAX).owner, nullptr);
}

}  // namespace
}  // namespace vitrine::test
