#include "base/thread_end.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <thread>
#if defined(__GLIBC__)
#include <malloc.h>
#endif

namespace vitrine::test {
namespace {

TEST(ThreadEnd, OtherThreadsSeeThatOneHasEnded) {
  std::weak_ptr<const void> life;
  std::thread([&] {
    detail::watch_for_thread_end();
    life = detail::this_threads_life();
    EXPECT_FALSE(life.expired());
    EXPECT_FALSE(detail::thread_is_ending());
  }).join();
  EXPECT_TRUE(life.expired());
  EXPECT_FALSE(detail::thread_is_ending());
}

TEST(ThreadEndDeathTest, ALaterStaticSeesAnExitOnAnyThread) {
  struct Static {
    ~Static() { std::_Exit(detail::process_is_exiting() ? 7 : 1); }
  };
  const auto exit_elsewhere = [] {
    detail::watch_for_exit();
    static const Static later;
    detail::watch_for_exit();
    std::thread([] { std::exit(0); }).join();
  };
  EXPECT_EXIT(exit_elsewhere(), testing::ExitedWithCode(7), "");
}

#if defined(__GLIBC__)
TEST(ThreadEndDeathTest, WatchingForExitTakesBoundedMemory) {
  const auto watch_often = [] {
    const std::size_t before = mallinfo2().uordblks;
    for (int object = 0; object < 100'000; ++object) detail::watch_for_exit();
    std::_Exit(mallinfo2().uordblks < before + 100'000 ? 7 : 1);
  };
  EXPECT_EXIT(watch_often(), testing::ExitedWithCode(7), "");
}
#endif

}  // namespace
}  // namespace vitrine::test
