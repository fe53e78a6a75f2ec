#include "ecs/library_pins.hpp"

#include <algorithm>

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

#else

const void* base_of(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

void* hold_library(const void* address) {
  Dl_info info{};
  if (dladdr(address, &info) == 0) return nullptr;
#if defined(__linux__)
  // The program itself cannot be unloaded, and looking for it by name would search the disk.
  if (info.dli_fbase == base_of(reinterpret_cast<const void*>(getauxval(AT_PHDR)))) return nullptr;
#endif
  return dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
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
  if (std::none_of(pins_.begin(), pins_.end(),
                   [&](const Pin& pin) { return pin.library == library; })) {
    pins_.push_back({library, hold_library(address)});
  }
}

const void* LibraryPins::library_of(const void* address) { return base_of(address); }

}  // namespace vitrine::detail::inline ecs
