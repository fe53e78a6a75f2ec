#pragma once

#include <map>
#include <optional>

#include "console/symbols/dwarf/type_names.hpp"
#include "console/symbols/symbols.hpp"

namespace vitrine::symbols {

// By fingerprint. Every unit repeats the types that it uses, and this keeps one of each.
using LayoutPool = std::map<std::uint64_t, SharedLayout>;

// Turns the entries of types into Layouts. Make one for each unit.
class LayoutReader {
 public:
  LayoutReader(TypeNames& names, LayoutPool& pool) : names_(names), pool_(pool) {}

  // Null if it has anything virtual, or if anything about it is missing or does not add up.
  [[nodiscard]] SharedLayout read(const Entry& type, int depth = 0);

 private:
  SharedLayout type_of(const Entry& owner, int depth);
  SharedLayout share(Layout layout);
  SharedLayout read_anew(const Entry& type, int depth);
  SharedLayout read_enum(const Entry& type, std::uint32_t size, int depth);
  SharedLayout read_array(const Entry& type, int depth);
  SharedLayout read_class(const Entry& type, std::uint32_t size, int depth);
  bool add_member(const Entry& entry, bool in_union, Layout& layout, int depth);
  Layout as_library_type(const Entry& type, Layout layout, int depth);

  TypeNames& names_;
  LayoutPool& pool_;
  std::map<const void*, SharedLayout> known_;
};

}  // namespace vitrine::symbols
