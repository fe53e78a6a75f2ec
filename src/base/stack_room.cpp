#include "base/stack_room.hpp"

#if defined(_WIN32)
#include <windows.h>
#else
#include <csignal>
#endif

namespace vitrine::detail {

#if defined(_WIN32)

StackRoom::StackRoom() {
  ULONG size = 64 << 10;
  SetThreadStackGuarantee(&size);
}

StackRoom::~StackRoom() = default;

#else

StackRoom::StackRoom() {
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
  stack = {};
  stack.ss_size = std::size_t{256} << 10;
  memory_.reset(new char[stack.ss_size]);  // Left untouched, so that it costs no pages.
  stack.ss_sp = memory_.get();
  sigaltstack(&stack, nullptr);
}

StackRoom::~StackRoom() {
  stack_t stack{};
  if (!memory_ || sigaltstack(nullptr, &stack) != 0 || stack.ss_sp != memory_.get()) return;
  stack.ss_flags = SS_DISABLE;
  sigaltstack(&stack, nullptr);
}

#endif

}  // namespace vitrine::detail
