#pragma once

#include <vitrine/detail/type_builder.hpp>
#include <vitrine/type_info.hpp>

#include "game/reflect/inline_namespaces.hpp"
#include "game/reflect/signature_text.hpp"

#include <cstddef>
#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::detail {

// A TypeInfo, and the memory that its views point into.
struct TypeRecord {
  TypeInfo info;
  std::vector<FieldInfo> fields;
  std::vector<FieldInfo> declared_fields;  // Of a plain struct, whatever its description says.
  std::vector<EnumeratorInfo> enumerators;
  std::forward_list<std::string> texts;
  std::vector<std::byte> sample;  // Only while the type is being described.
  std::vector<std::max_align_t> callables;
  std::forward_list<TypeRecord> properties;
  std::forward_list<TypeRecord> stand_ins;  // For members whose types clang does not tell.
  reflect::DefaultArguments defaults;       // Those in its name.
  reflect::FullNames full_names;            // Of the types in its name, if it may lack namespaces.
  bool is_guessed = false;
  decltype(TypeOperations::clear_padding) clear_own_padding = nullptr;  // Before the guess.
  bool is_finished = false;
  void* initial = nullptr;  // What new objects of a RuntimeType are copies of.

  std::string_view keep(std::string_view text) {
    if (text.empty()) return {};
    return texts.emplace_front(text);
  }

  FieldHints keep(FieldHints hints) {
    hints.unit = keep(hints.unit);
    hints.tooltip = keep(hints.tooltip);
    hints.renamed_from = keep(hints.renamed_from);
    return hints;
  }

  // A type with a proxy, which lies at the address of the whole object.
  const TypeInfo& add_property_type(const TypeInfo& proxy, const ProxyAccess& access);

  void publish() {
    info.fields = fields;
    info.enumerators = enumerators;
  }
};

// Null unless `resolve` made the type. Only for a type's description to call.
[[nodiscard]] const TypeRecord* record_of(const TypeInfo& type);

}  // namespace vitrine::detail
