#include "engine/host/game_library.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <cxxabi.h>
#include <dlfcn.h>
#endif

#include <cstdlib>
#include <string_view>

#include "base/file_io.hpp"
#include "base/paths.hpp"

// cmake/engine/write_stamp.cmake makes it, for the host and for each game.
extern "C" const char* vitrine_build_stamp();

namespace vitrine::host {
namespace {

Status check_stamp(const std::string& path) {
  const Result<detail::Buffer> file = detail::read_whole_file(path);
  if (!file) return file.error();
  const std::string_view bytes(reinterpret_cast<const char*>(file->bytes.data()),
                               file->bytes.size());
  const std::string_view ours = vitrine_build_stamp();
  const std::string_view label = ours.substr(0, ours.find(':') + 1);
  const std::size_t start = bytes.find(label);
  if (start == std::string_view::npos) {
    return Error{path + " is not a Vitrine game library; build it with vitrine_add_game"};
  }
  std::string_view theirs = bytes.substr(start, 200);
  theirs = theirs.substr(0, theirs.find('\0'));
  if (theirs == ours) return {};
  return Error{path + " was built for " + std::string(theirs.substr(label.size())) +
               ", but this host is " + std::string(ours.substr(label.size())) +
               "; build the game again, with the compiler that built Vitrine"};
}

#ifdef _WIN32

Result<void*> find_entry_point(const std::filesystem::path& file) {
  HMODULE library = LoadLibraryW(file.c_str());
  if (library == nullptr) {
    return Error{std::system_category().message(static_cast<int>(GetLastError()))};
  }
  return reinterpret_cast<void*>(GetProcAddress(library, "vitrine_game"));
}

#else

// Linking a library lets a missing function pass, so this is where a programmer hears of it.
std::string readable_load_error(std::string message) {
  constexpr std::string_view sign = "undefined symbol: ";
  const std::size_t at = message.find(sign);
  if (at == std::string::npos) return message;
  std::string name = message.substr(at + sign.size());
  if (char* plain = abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)) {
    name = plain;
    std::free(plain);
  }
  return "it uses " + name + ", which nothing defines";
}

Result<void*> find_entry_point(const std::filesystem::path& file) {
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return Error{readable_load_error(dlerror())};
  return dlsym(library, "vitrine_game");
}

#endif

}  // namespace

Result<EntryPoint> load_game_library(const std::string& path) {
  if (const Status matches = check_stamp(path); !matches) return matches.error();
  std::error_code ignored;
  const Result<void*> entry =
      find_entry_point(std::filesystem::absolute(detail::native_path(path), ignored));
  if (!entry) return Error{"cannot load " + path + ": " + entry.error().message};
  if (*entry == nullptr) {
    return Error{path +
                 " has no entry point; one source file must have VITRINE_GAME(game) { ... }"};
  }
  return reinterpret_cast<EntryPoint>(*entry);
}

}  // namespace vitrine::host
