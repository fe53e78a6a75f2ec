// Lets a test that throws compile with -fno-exceptions, where it skips.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

namespace vitrine::test {

template <class Exception>
[[noreturn]] void throw_exception([[maybe_unused]] const Exception& exception) {
#if GTEST_HAS_EXCEPTIONS
  throw exception;
#else
  std::abort();
#endif
}

}  // namespace vitrine::test

#define SKIP_WITHOUT_EXCEPTIONS() \
  if (!GTEST_HAS_EXCEPTIONS) GTEST_SKIP() << "this build has no exceptions"

#if !GTEST_HAS_EXCEPTIONS
#undef EXPECT_THROW
#undef EXPECT_ANY_THROW
#define EXPECT_ANY_THROW(statement) \
  ADD_FAILURE() << ((void)[&] { statement; }, "begin the test with SKIP_WITHOUT_EXCEPTIONS()")
#define EXPECT_THROW(statement, type) EXPECT_ANY_THROW(statement)
#endif
