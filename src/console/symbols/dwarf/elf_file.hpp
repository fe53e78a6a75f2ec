#pragma once

#include <vitrine/status.hpp>

#include <elfutils/libdw.h>

#include <memory>
#include <string>

#include "base/guards.hpp"

namespace vitrine::symbols {

// A program, a library or a separate debug file. It is read and not mapped, so that a linker that
// rewrites it meanwhile cannot crash the console.
class ElfFile : detail::Immovable {
 public:
  // The path may come from anybody: only a regular file is opened. Every error starts with it.
  static Result<std::unique_ptr<ElfFile>> open(const std::string& path);
  ~ElfFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string build_id() const;
  // The name of the file into which its debug information was moved, or nothing.
  [[nodiscard]] std::string debug_link() const;
  // Null if it has none. It lasts as long as this object.
  [[nodiscard]] Dwarf* debug_information();

 private:
  ElfFile() = default;

  std::string path_;
  int descriptor_ = -1;
  Elf* elf_ = nullptr;
  Dwarf* dwarf_ = nullptr;
};

}  // namespace vitrine::symbols
