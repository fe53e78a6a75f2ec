// For tests that load drivers. LeakSanitizer would take all that a driver's globals point to for
// leaks, once it has been unloaded.
#if defined(__SANITIZE_ADDRESS__)

extern "C" int dlclose(void*) noexcept { return 0; }

// SDL connects to D-Bus once, and never frees that.
extern "C" const char* __lsan_default_suppressions() { return "leak:libdbus-1.so\n"; }

#endif
