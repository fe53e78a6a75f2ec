#pragma once

namespace vitrine::test {

// A library that is loaded for as long as this lives.
class SharedLibrary {
 public:
  using Function = void (*)();

  explicit SharedLibrary(const char* path);
  SharedLibrary(const SharedLibrary&) = delete;
  SharedLibrary& operator=(const SharedLibrary&) = delete;
  ~SharedLibrary();

  // Null if there is no such function, or no such library.
  [[nodiscard]] Function find(const char* name) const;

 private:
  void* handle_;
};

}  // namespace vitrine::test
