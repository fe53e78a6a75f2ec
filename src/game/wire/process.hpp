// Facts about this process, the same way on every system.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <thread>

namespace vitrine::wire {

[[nodiscard]] std::uint64_t process_id();
[[nodiscard]] std::string program_name();  // its file's, with no folder or ".exe"
// The file that this process runs, with links followed. Empty if the system does not say.
[[nodiscard]] std::string program_path();
[[nodiscard]] std::string host_name();
[[nodiscard]] std::string environment_variable(const char* name);  // empty if not set

// The layout of a package, beside its program.
inline constexpr const char* package_data = "data";
inline constexpr const char* package_mark = "packaged.txt";  // in `package_data`

// A thread that never takes the program's signals, and that debuggers show by name.
[[nodiscard]] std::thread start_background_thread(const char* name, std::function<void()> work);
// For the calling thread, which may otherwise take the core from a game in mid-frame as it wakes.
void never_preempt();

}  // namespace vitrine::wire
