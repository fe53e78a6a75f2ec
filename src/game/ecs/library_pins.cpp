#include "game/ecs/library_pins.hpp"

#include "base/paths.hpp"

#include <algorithm>
#include <cstring>

#if defined(_WIN32)
#include <windows.h>
#else
#include <dlfcn.h>
#if defined(__linux__)
#include <sys/auxv.h>
#endif
#endif

namespace vitrine::detail::inline ecs {
namespace {

#if defined(_WIN32)

void* open_module(const void* address, DWORD flags) {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags, static_cast<LPCWSTR>(address),
                     &module);
  return module;
}

const void* base_of(const void* address) {
  return open_module(address, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
}
void* hold_library(const void* address) { return open_module(address, 0); }
void release_library(void* handle) { FreeLibrary(static_cast<HMODULE>(handle)); }

std::string library_file(const void* address) {
  std::vector<wchar_t> name(32768);
  GetModuleFileNameW(
      static_cast<HMODULE>(open_module(address, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT)),
      name.data(), static_cast<DWORD>(name.size() - 1));
  return utf8_path(name.data());
}

#else

const void* base_of(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

// Linux knows the program only by the name that it was started with, which need not be a path.
bool is_linux_program([[maybe_unused]] const Dl_info& info) {
#if defined(__linux__)
  return info.dli_fbase == base_of(reinterpret_cast<const void*>(getauxval(AT_PHDR)));
#else
  return false;
#endif
}

void* hold_library(const void* address) {
  Dl_info info{};
  // The program itself cannot be unloaded.
  if (dladdr(address, &info) == 0 || is_linux_program(info)) return nullptr;
  return dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

std::string library_file(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) == 0 || is_linux_program(info) ? "/proc/self/exe" : info.dli_fname;
}

void release_library(void* handle) { dlclose(handle); }

#endif

}  // namespace

LibraryPins::~LibraryPins() {
  for (const Pin& pin : pins_) {
    if (pin.handle != nullptr) release_library(pin.handle);
  }
}

void LibraryPins::pin(const void* address) {
  const void* library = base_of(address);
  if (std::ranges::none_of(pins_, [&](const Pin& pin) { return pin.library == library; })) {
    pins_.push_back({library, hold_library(address)});
  }
}

void LibraryPins::pin_class_of(const void* object) {
  const void* table = nullptr;
  std::memcpy(&table, object, sizeof table);
  pin(table);
}

const void* LibraryPins::library_of(const void* address) { return base_of(address); }

std::string LibraryPins::file_of(const void* address) { return library_file(address); }

}  // namespace vitrine::detail::inline ecs
