// A schema has a type's name as the compiler prints it, and debug information spells it otherwise:
//   printed by g++     game::v2::Ring<float, game::Side::left>
//   printed by clang   game::Ring<float, game::Side::left, 8>
//   in DWARF           Ring<float, (game::Side)0, 8>, within the namespaces game and inline v2
// So the name is put together again from the entries, in each way that a compiler may print it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "console/symbols/dwarf/entry.hpp"

namespace vitrine::symbols {

// It remembers the entries that it has walked, so make one for each unit.
class TypeNames {
 public:
  struct Spellings {
    std::vector<std::string> names;  // in normal form, and all different
    bool is_local = false;
  };

  // Of a class, an enum or an alias.
  [[nodiscard]] Spellings spellings(const Entry& type);
  // The way of g++.
  [[nodiscard]] std::string name(const Entry& type);
  // The outermost function that the type is defined in, or nothing.
  [[nodiscard]] std::string function_around(const Entry& type);

 private:
  struct Style {
    bool default_arguments = false;
    bool inline_namespaces = true;
    bool met_local_type = false;
    int budget = 4096;
  };

  std::optional<Entry> parent_of(Entry entry);
  std::string scope_of(const Entry& entry, Style& style, int depth);
  std::string qualified(const Entry& type, Style& style, int depth);
  std::optional<std::string> argument(const Entry& parameter, Style& style, int depth);

  std::map<const void*, std::vector<Entry>> children_;
};

// The template parameters among the children of a class or a function, with packs unpacked.
[[nodiscard]] std::vector<Entry> template_parameters(const Entry& owner);

}  // namespace vitrine::symbols
