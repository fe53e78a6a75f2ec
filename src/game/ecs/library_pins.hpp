#pragma once

#include "base/guards.hpp"

#include <string>
#include <vector>

namespace vitrine::detail::inline ecs {

// Keeps shared libraries loaded while a World or a Schedule holds pointers into them. Unloading one
// succeeds as far as its caller can tell, but takes effect only when that ends.
class LibraryPins : Immovable {
 public:
  LibraryPins() = default;
  ~LibraryPins();

  // Pins the library that holds this code or constant.
  void pin(const void* address);
  // The same for the code behind an object's virtual functions, whose table it starts with.
  void pin_class_of(const void* object);

  // The same for all addresses in one library or program.
  [[nodiscard]] static const void* library_of(const void* address);
  [[nodiscard]] static std::string file_of(const void* address);

 private:
  struct Pin {
    const void* library;
    void* handle;
  };

  std::vector<Pin> pins_;
};

}  // namespace vitrine::detail::inline ecs
