// For tests that load drivers. LeakSanitizer would take all that a driver's globals point to for
// leaks, once it has been unloaded.
#if defined(__SANITIZE_ADDRESS__)

extern "C" int dlclose(void*) noexcept { return 0; }

// SDL never frees its link to D-Bus, and Vulkan's validation layer keeps cycles of its own objects.
// That layer itself reports what the renderer fails to destroy.
extern "C" const char* __lsan_default_suppressions() {
  return "leak:libdbus-1.so\nleak:libVkLayer_khronos_validation.so\n";
}

#endif
