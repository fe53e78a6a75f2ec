#include "support/shared_library.hpp"

#if defined(_WIN32)
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace vitrine::test {

#if defined(_WIN32)

SharedLibrary::SharedLibrary(const char* path) : handle_(LoadLibraryA(path)) {}

SharedLibrary::~SharedLibrary() {
  if (handle_) FreeLibrary(static_cast<HMODULE>(handle_));
}

SharedLibrary::Function SharedLibrary::find(const char* name) const {
  if (!handle_) return nullptr;
  return reinterpret_cast<Function>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

#else

SharedLibrary::SharedLibrary(const char* path) : handle_(dlopen(path, RTLD_NOW)) {}

SharedLibrary::~SharedLibrary() {
  if (handle_) dlclose(handle_);
}

SharedLibrary::Function SharedLibrary::find(const char* name) const {
  return handle_ ? reinterpret_cast<Function>(dlsym(handle_, name)) : nullptr;
}

#endif

}  // namespace vitrine::test
