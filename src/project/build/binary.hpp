// What a program or a shared library says about the libraries that it needs. It is read here, and
// not by ldd or objdump, so that packaging needs no tools and works for another system's files.
#pragma once

#include <vitrine/status.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::project {

// A zero-terminated text in the file.
struct BinaryText {
  std::string text;
  std::size_t offset = 0;
};

struct Binary {
  std::uint32_t machine = 0;  // The processor, in the format's own numbers.
  std::vector<BinaryText> needed;
  std::vector<BinaryText> search_paths;  // In ELF, each is a list with colons.
};

// Little-endian ELF, PE, and 64-bit Mach-O.
Result<Binary> read_binary(std::string_view bytes);

// False if `text` is longer than what it replaces.
[[nodiscard]] bool overwrite(std::string& bytes, const BinaryText& old, std::string_view text);

}  // namespace vitrine::project
