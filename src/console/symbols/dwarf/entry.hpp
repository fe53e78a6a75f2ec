#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace vitrine::symbols {

// Damaged debug information may hold a cycle, so every walk ends at this depth.
inline constexpr int max_entry_depth = 48;

// One node of DWARF's tree: a type, a member, a function or a namespace.
class Entry {
 public:
  explicit Entry(const Dwarf_Die& die) : die_(die) {}

  // It identifies the entry. Within a unit, it grows from each entry to the next.
  [[nodiscard]] const void* address() const { return die_.addr; }
  [[nodiscard]] int tag() const { return dwarf_tag(&die_); }
  [[nodiscard]] bool is_class() const {
    const int sort = tag();
    return sort == DW_TAG_class_type || sort == DW_TAG_structure_type || sort == DW_TAG_union_type;
  }
  [[nodiscard]] std::string_view name() const { return text(DW_AT_name); }
  [[nodiscard]] bool has(unsigned attribute) const { return dwarf_hasattr(&die_, attribute) != 0; }

  [[nodiscard]] std::string_view text(unsigned attribute) const {
    Dwarf_Attribute found;
    const char* value = dwarf_formstring(dwarf_attr_integrate(&die_, attribute, &found));
    return value != nullptr ? value : "";
  }

  // Nothing unless it is a constant. A negative one comes in two's complement.
  [[nodiscard]] std::optional<std::uint64_t> number(unsigned attribute) const {
    Dwarf_Attribute found;
    if (dwarf_attr(&die_, attribute, &found) == nullptr) return std::nullopt;
    const unsigned form = dwarf_whatform(&found);
    if (Dwarf_Sword value = 0; form == DW_FORM_sdata || form == DW_FORM_implicit_const) {
      if (dwarf_formsdata(&found, &value) == 0) return static_cast<std::uint64_t>(value);
    } else if (Dwarf_Word bits = 0; dwarf_formudata(&found, &bits) == 0) {
      return bits;
    }
    return std::nullopt;
  }

  // Of a member or a base. Nothing if it takes a computation, as for a virtual base.
  [[nodiscard]] std::optional<std::uint64_t> offset() const {
    Dwarf_Attribute found;
    if (dwarf_attr(&die_, DW_AT_data_member_location, &found) == nullptr) return 0;
    if (const auto constant = number(DW_AT_data_member_location)) return constant;
    Dwarf_Op* steps = nullptr;
    std::size_t count = 0;
    if (dwarf_getlocation(&found, &steps, &count) != 0 || count != 1) return std::nullopt;
    return steps->atom == DW_OP_plus_uconst ? std::optional(steps->number) : std::nullopt;
  }

  [[nodiscard]] std::optional<Entry> follow(unsigned attribute) const {
    Dwarf_Attribute found;
    Dwarf_Die target;
    if (dwarf_formref_die(dwarf_attr(&die_, attribute, &found), &target) == nullptr) return {};
    return Entry(target);
  }

  // The type that it has, behind aliases and qualifiers. An unnamed class goes by the name of the
  // innermost alias, which `alias` is set to.
  [[nodiscard]] std::optional<Entry> type(std::optional<Entry>* alias = nullptr) const {
    std::optional<Entry> found = follow(DW_AT_type);
    for (int depth = 0; found && depth < max_entry_depth; ++depth) {
      const int sort = found->tag();
      if (sort == DW_TAG_typedef && alias != nullptr) *alias = found;
      if (found->has(DW_AT_signature)) {
        found = found->follow(DW_AT_signature);
      } else if (sort == DW_TAG_typedef || sort == DW_TAG_const_type ||
                 sort == DW_TAG_volatile_type || sort == DW_TAG_restrict_type) {
        found = found->follow(DW_AT_type);
      } else {
        return found;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::vector<Entry> children() const {
    std::vector<Entry> all;
    Dwarf_Die child;
    for (int end = dwarf_child(&die_, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
      all.emplace_back(child);
    }
    return all;
  }

  // The root of its tree.
  [[nodiscard]] std::optional<Entry> unit(std::uint8_t* address_size = nullptr) const {
    Dwarf_Die root;
    if (dwarf_diecu(&die_, &root, address_size, nullptr) == nullptr) return std::nullopt;
    return Entry(root);
  }

 private:
  mutable Dwarf_Die die_;  // libdw keeps a cache in it.
};

}  // namespace vitrine::symbols
