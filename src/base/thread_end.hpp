// exit() destroys static objects, whatever any thread was doing with them. These let a destructor
// tell that from an orderly end.
#pragma once

#include <memory>

namespace vitrine::detail {

// Call the first as a World is made, and the second before it has a loop or a system.
void watch_new_world();
void watch_for_thread_end();
// Whether this thread has been watched, and has now ended or called exit().
[[nodiscard]] bool thread_is_ending();
// For other threads to ask: it expires when this one ends.
[[nodiscard]] std::weak_ptr<const void> this_threads_life();

// Call it once for an object that may be static, after its constructor has returned. If any thread
// then calls exit(), process_is_exiting() is true in that object's destructor.
void watch_for_exit();
[[nodiscard]] bool process_is_exiting();

}  // namespace vitrine::detail
