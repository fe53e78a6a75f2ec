// exit() destroys static objects, whatever the thread that calls it was doing with them.
#pragma once

namespace vitrine::detail::inline ecs {

// Call them as a World is made, and before it has a loop or a system.
void watch_new_world();
void watch_for_thread_end();
// Whether this thread has been watched, and has now ended or called exit().
[[nodiscard]] bool thread_is_ending();

}  // namespace vitrine::detail::inline ecs
