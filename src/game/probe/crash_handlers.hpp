// How a process learns that it is about to die, on each system.
#pragma once

#include <string_view>

namespace vitrine::probing {

// `cause` is the text of an uncaught exception, or empty. If so, it must be async-signal-safe.
using CrashHandler = void (*)(int signal, std::string_view cause);

// Call it once. `handler` runs first, and then whatever was there before. It stays for good, since
// later handlers may have chained to it.
void install_crash_handlers(CrashHandler handler);
// Gives the handlers room to run when the calling thread has used up its stack.
void prepare_for_stack_overflow();

// Stops in the debugger that is attached to this process. Without one it does nothing.
void trap_into_debugger();

}  // namespace vitrine::probing
