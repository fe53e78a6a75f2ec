#include "game/value/path.hpp"

#include <charconv>

#include "base/lists.hpp"

namespace vitrine::value {
namespace {

const SchemaField* field_known_as(const SchemaType& type, std::string_view name) {
  return find_named(type.fields, name);
}

const FieldInfo* field_known_as(const TypeInfo& type, std::string_view name) {
  if (const FieldInfo* field = find_named(type.fields, name)) return field;
  if (name.empty()) return nullptr;
  return first_where(type.fields, [&](auto& field) { return field.hints.renamed_from == name; });
}

Error too_few_elements(std::size_t count) {
  return {"it has only " + std::to_string(count) + " elements"};
}

}  // namespace

template <class Type>
Status Path<Type>::follow(std::string_view text) {
  for (bool first = true; !text.empty(); first = false) {
    if (text.front() == '[') {
      const std::size_t close = std::min(text.find(']'), text.size());
      std::optional<std::size_t> index;
      if (!text.starts_with("[*]")) {
        const char* const end = text.data() + close;
        const auto [stop, error] = std::from_chars(text.data() + 1, end, index.emplace());
        if (error != std::errc{} || stop != end || close == text.size())
          return Error{"expected an index, such as [0]"};
      }
      if (Status entered = enter_element(index); !entered) return entered;
      text.remove_prefix(close + 1);
      continue;
    }
    if (!first && text.front() != '.') return Error{"a . or [ must follow a ]"};
    if (!first) text.remove_prefix(1);
    const std::string_view name = text.substr(0, text.find_first_of(".["));
    if (Status entered = enter_field(name); !entered) return entered;
    text.remove_prefix(name.size());
  }
  return {};
}

template <class Type>
Status Path<Type>::enter_field(std::string_view name) {
  if (is_size_) return Error{"a size has no fields"};
  while (type_->kind == Kind::optional) hop(0);
  is_size_ = name == "size" && (type_->kind == Kind::string || type_->kind == Kind::vector);
  if (is_size_) return {};
  const typename Type::Field* found = field_known_as(*type_, name);
  if (found == nullptr) {
    missing_field_ = name;
    return Error{std::string(type_->name) + " has no field " +
                 std::string(name.empty() ? "without a name" : name.substr(0, 200))};
  }
  field_ = found;
  is_read_only_ |= Type::hints(*found).read_only;
  offset_ += found->offset;
  type_ = type_.of(*found);
  return {};
}

template <class Type>
Status Path<Type>::enter_element(std::optional<std::size_t> index) {
  if (is_size_) return Error{"a size has no elements"};
  while (type_->kind == Kind::optional && index.value_or(0) != 0) hop(0);
  if (!has_elements(type_->kind)) return Error{std::string(type_->name) + " is not a list"};
  if (type_->kind != Kind::array || !index) return hop(index), Status{};
  if (*index >= type_->count) return too_few_elements(type_->count);
  type_ = type_.element();
  offset_ += *index * type_->size;
  return {};
}

template <class Type>
void Path<Type>::hop(std::optional<std::size_t> index) {
  hops_.push_back({offset_, type_, index});
  offset_ = 0;
  type_ = type_.element();
  is_one_value_ &= index.has_value();
}

template <class Type>
Result<Live> Path<Type>::reach(void* component) const
  requires std::same_as<Type, LiveType>
{
  const auto* place = static_cast<const std::byte*>(component);
  for (const auto& [offset, type, index] : hops_) {
    const Live container(type, place + offset);
    if (type->kind == Kind::optional && container.length() == 0 && !container.resize(1))
      return Error{std::string(type->element->name) + " has no default value to start from"};
    if (*index >= container.length()) return too_few_elements(container.length());
    place = container.elements()[*index].record();
  }
  return Live(type_, place + offset_);
}

template class Path<LiveType>;
template class Path<StoredType>;

}  // namespace vitrine::value
