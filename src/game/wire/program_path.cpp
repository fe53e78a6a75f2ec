#include "game/wire/program_path.hpp"

#if defined(_WIN32)
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
#elif defined(__APPLE__)
#include <mach-o/dyld.h>
#endif

#include <cstdint>
#include <vector>

#include "base/paths.hpp"

namespace vitrine::wire {

std::string program_path() {
#if defined(_WIN32)
  std::vector<wchar_t> name(32768);
  GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size() - 1));
#elif defined(__APPLE__)
  std::vector<char> name(4096);
  auto size = static_cast<std::uint32_t>(name.size());
  _NSGetExecutablePath(name.data(), &size);
#else
  const std::string name = "/proc/self/exe";
#endif
  std::error_code error;
  return detail::utf8_path(std::filesystem::canonical(name.data(), error));
}

}  // namespace vitrine::wire
