#include "console/symbols/dwarf/type_names.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "game/reflect/signature_text.hpp"

namespace vitrine::symbols {

std::vector<Entry> template_parameters(const Entry& owner) {
  std::vector<Entry> parameters;
  for (const Entry& child : owner.children()) {
    const int tag = child.tag();
    if (tag == DW_TAG_GNU_template_parameter_pack) {
      for (const Entry& packed : child.children()) parameters.push_back(packed);
    } else if (tag == DW_TAG_template_type_parameter || tag == DW_TAG_template_value_parameter ||
               tag == DW_TAG_GNU_template_template_param) {
      parameters.push_back(child);
    }
  }
  return parameters;
}

// An entry does not point to its parent, so this comes down from the root.
std::optional<Entry> TypeNames::parent_of(Entry entry) {
  // What is defined apart from its declaration belongs where that is.
  for (const unsigned link : {DW_AT_abstract_origin, DW_AT_specification, DW_AT_extension}) {
    entry = entry.follow(link).value_or(entry);
  }
  std::optional<Entry> parent = entry.unit();
  for (int depth = 0; parent && depth < max_entry_depth; ++depth) {
    const auto [known, is_new] = children_.try_emplace(parent->address());
    if (is_new) known->second = parent->children();
    const std::vector<Entry>& children = known->second;
    const auto after = std::ranges::upper_bound(children, entry.address(), {}, &Entry::address);
    if (after == children.begin()) break;
    if (std::prev(after)->address() == entry.address()) return parent;
    parent = *std::prev(after);
  }
  return std::nullopt;
}

// "game::Ship::", or nothing. As in a normal name, a function and all around it are left out.
std::string TypeNames::scope_of(const Entry& entry, Style& style, int depth) {
  const std::optional<Entry> parent = depth < max_entry_depth ? parent_of(entry) : std::nullopt;
  if (!parent) return "?::";
  if (parent->is_class()) {
    return qualified(parent->follow(DW_AT_signature).value_or(*parent), style, depth + 1) + "::";
  }
  const int tag = parent->tag();
  if (tag != DW_TAG_namespace) {
    style.met_local_type |= tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block;
    return {};
  }
  std::string outer = scope_of(*parent, style, depth + 1);
  if (parent->name().empty()) {
    style.met_local_type = true;
    return outer + "(anonymous namespace)::";
  }
  if (parent->has(DW_AT_export_symbols) && !style.inline_namespaces) return outer;
  return outer + std::string(parent->name()) + "::";
}

std::string TypeNames::qualified(const Entry& type, Style& style, int depth) {
  if (--style.budget < 0) return "?";
  const std::string_view own = type.name();
  const std::string scope = scope_of(type, style, depth);
  if (own.empty()) return scope + "(unnamed type)";

  const std::size_t open = std::min(own.find('<'), own.size());
  const std::vector<Entry> parameters = template_parameters(type);
  if (open == own.size()) return scope + std::string(own);
  std::vector<std::string> arguments =
      mapped<std::string>(reflect::split_list(own.substr(open + 1)), reflect::trimmed);
  // g++ leaves some parameters out, and then nothing shows which is which.
  if (arguments.size() != parameters.size()) return scope + std::string(own);
  while (!style.default_arguments && !arguments.empty() &&
         parameters[arguments.size() - 1].has(DW_AT_default_value)) {
    arguments.pop_back();
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (auto better = argument(parameters[i], style, depth + 1)) arguments[i] = std::move(*better);
  }
  return scope + std::string(own.substr(0, open + 1)) + text::join(arguments, ", ") + '>';
}

// Nothing where the text in the template's own name will do.
std::optional<std::string> TypeNames::argument(const Entry& parameter, Style& style, int depth) {
  if (depth >= max_entry_depth) return std::nullopt;
  if (parameter.tag() == DW_TAG_template_type_parameter) {
    std::string before, after;
    std::optional<Entry> type = parameter.follow(DW_AT_type);
    for (; type && depth < max_entry_depth; ++depth) {
      const int tag = type->tag();
      if (type->is_class() || tag == DW_TAG_enumeration_type) {
        const Entry named = type->follow(DW_AT_signature).value_or(*type);
        if (named.name().empty()) break;
        return before + qualified(named, style, depth) + after;
      }
      if (tag == DW_TAG_const_type) {
        before = "const ";
      } else if (tag == DW_TAG_pointer_type && before.empty()) {
        after += '*';
      } else if (tag != DW_TAG_typedef) {
        break;
      }
      type = type->follow(DW_AT_type);
    }
    return std::nullopt;
  }

  const std::optional<Entry> type = parameter.type();
  const std::optional<std::uint64_t> value = parameter.number(DW_AT_const_value);
  if (!type || !value || type->tag() != DW_TAG_enumeration_type) return std::nullopt;
  const std::uint64_t size = type->number(DW_AT_byte_size).value_or(8);
  const std::uint64_t mask = size >= 8 ? UINT64_MAX : (std::uint64_t{1} << 8 * size) - 1;
  for (const Entry& enumerator : type->children()) {
    const std::optional<std::uint64_t> own = enumerator.number(DW_AT_const_value);
    if (!own || ((*own ^ *value) & mask) != 0) continue;
    return (type->has(DW_AT_enum_class) ? qualified(*type, style, depth) + "::"
                                        : scope_of(*type, style, depth)) +
           std::string(enumerator.name());
  }
  return std::nullopt;
}

TypeNames::Spellings TypeNames::spellings(const Entry& type) {
  Spellings found;
  for (const bool default_arguments : {false, true}) {
    for (const bool inline_namespaces : {false, true}) {
      Style style{default_arguments, inline_namespaces};
      found.names.push_back(qualified(type, style, 0));
      found.is_local |= style.met_local_type;
    }
  }
  sort_unique(found.names);
  found.names = mapped(found.names,
                       [](const std::string& name) { return reflect::normalize_type_name(name); });
  sort_unique(found.names);
  return found;
}

std::string TypeNames::name(const Entry& type) {
  Style style;
  return reflect::normalize_type_name(qualified(type, style, 0));
}

std::string TypeNames::function_around(const Entry& type) {
  std::string_view function;
  std::optional<Entry> scope = parent_of(type);
  for (int depth = 0; scope && depth < max_entry_depth; ++depth, scope = parent_of(*scope)) {
    if (scope->tag() == DW_TAG_subprogram) function = scope->name();
  }
  return std::string(function);
}

}  // namespace vitrine::symbols
