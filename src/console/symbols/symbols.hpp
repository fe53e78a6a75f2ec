// What the debug information of one program or library says, whatever its format. The two functions
// at the end are written once for each system: dwarf/ has those for Linux.
#pragma once

#include <vitrine/schema.hpp>
#include <vitrine/status.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "game/snapshot/program_files.hpp"

namespace vitrine::symbols {

using detail::ProgramFile;

struct Layout;
using SharedLayout = std::shared_ptr<const Layout>;

// It lies wholly within its class.
struct Member {
  std::string name;
  SharedLayout type;
  std::uint64_t first_bit = 0;
  std::uint32_t bits = 0;  // Of a bit-field, at most those of its type; else 0.
  bool in_union = false;
};

// How an object lies in memory. An optional has its value first, and a flag at `flag_offset`.
struct Layout {
  std::string name;
  Kind kind = Kind::opaque;
  std::uint32_t size = 0;
  bool is_signed = false;
  std::vector<Member> members;  // with those of bases and of anonymous unions
  std::vector<SchemaEnumerator> enumerators;
  SharedLayout element;  // of an enumeration, an array or an optional
  std::uint32_t count = 0;
  std::uint32_t flag_offset = 0;
  std::uint64_t fingerprint = 0;  // of all the above, all the way down
};

struct ClassDefinition {
  SharedLayout layout;
  // Of a type that is private to a source file or a function, and so may have namesakes.
  bool is_local = false;
  std::string source_file;  // the one that was compiled
  std::string function;     // the outermost, without its class

  bool operator==(const ClassDefinition&) const = default;
};

// Any thread may ask it.
class Symbols {
 public:
  virtual ~Symbols() = default;

  // False if the program was compiled with line numbers only.
  [[nodiscard]] virtual bool has_types() const = 0;
  // The classes that the program has described to Vitrine under this name, as a schema spells it.
  [[nodiscard]] virtual std::span<const ClassDefinition> classes_named(
      std::string_view name) const = 0;
  // The names that have some more template arguments. A schema leaves out default ones, and the
  // compiler does not always say which those are.
  [[nodiscard]] virtual std::vector<std::string_view> longer_names(std::string_view name) const = 0;
};

// Looks for the build that `wanted` names at each of `paths`, which may lead to the file itself or
// to its separate debug file, and then where the system keeps debug files. The error is about the
// last path, unless another holds that build. It opens only regular files, and may take long.
Result<std::shared_ptr<const Symbols>> read_symbols(const ProgramFile& wanted,
                                                    std::span<const std::string> paths,
                                                    const std::stop_token& stop);

// As ProgramFile::build_id has it.
Result<std::string> read_build_id(const std::string& path);

}  // namespace vitrine::symbols
