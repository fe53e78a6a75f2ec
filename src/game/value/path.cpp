#include "game/value/path.hpp"

#include <charconv>
#include <utility>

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

std::string key_step(std::string_view text) {
  std::string step = "[=";
  for (const char letter : text) {
    if (letter == ']' || letter == '\\') step += '\\';
    step += letter;
  }
  return step + ']';
}

std::optional<std::string> take_key_step(std::string_view& text) {
  if (!text.starts_with("[=")) return std::nullopt;
  std::string key;
  for (text.remove_prefix(2); !text.starts_with(']'); text.remove_prefix(1)) {
    if (text.starts_with('\\')) text.remove_prefix(1);
    if (text.empty()) return std::nullopt;
    key += text.front();
  }
  text.remove_prefix(1);
  return key;
}

template <class Type>
Status Path<Type>::follow(std::string_view text) {
  for (bool first = true; !text.empty(); first = false) {
    if (text.starts_with("[=")) {
      const std::optional<std::string> key = take_key_step(text);
      if (!key) return Error{"a ] must follow the key"};
      if (Status entered = enter_key(*key); !entered) return entered;
      continue;
    }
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
  for (enter_proxy(); type_->kind == Kind::optional; enter_proxy()) hop(0);
  is_size_ = name == "size" && (type_->kind == Kind::string || type_->kind == Kind::vector);
  if (is_size_) return {};
  const typename Type::Field* found = field_known_as(*type_, name);
  if (found == nullptr) {
    missing_field_ = name;
    return Error{std::string(type_->name) + " has no field " +
                 std::string(name.empty() ? "without a name" : name.substr(0, 200))};
  }
  note_entering();
  const bool in_entry = !hops_.empty() && is_map(hops_.back().container->form) &&
                        !hops_.back().is_proxy && &*hops_.back().container.element() == &*type_;
  if (in_entry && found != type_->fields.data()) hops_.back().enters_key = false;
  field_ = found;
  is_read_only_ |= Type::hints(*found).read_only;
  offset_ += found->offset;
  type_ = type_.of(*found);
  return {};
}

template <class Type>
Status Path<Type>::enter_element(std::optional<std::size_t> index) {
  if (is_size_) return Error{"a size has no elements"};
  for (enter_proxy(); type_->kind == Kind::optional && index.value_or(0) != 0; enter_proxy())
    hop(0);
  if (!has_elements(type_->kind)) return Error{std::string(type_->name) + " is not a list"};
  if (type_->kind != Kind::array || !index) return hop(index), Status{};
  if (*index >= type_->count) return too_few_elements(type_->count);
  type_ = type_.element();
  offset_ += *index * type_->size;
  return {};
}

template <class Type>
Status Path<Type>::enter_key(std::string_view text) {
  if (is_size_) return Error{"a size has no elements"};
  for (enter_proxy(); type_->kind == Kind::optional; enter_proxy()) hop(0);
  const Type key = simple_key_type(type_);
  if (!key) return Error{std::string(type_->name) + " has no keys that can be named"};
  std::optional<std::string> bytes = key_bytes(key, text);
  if (!bytes) return Error{"its key is " + what_it_takes(key)};
  hop(0);
  hops_.back().key = std::move(bytes);
  return {};
}

template <class Type>
void Path<Type>::enter_proxy() {
  if constexpr (std::same_as<Type, LiveType>) {
    for (; type_->proxy != nullptr; type_ = *type_->proxy) {
      note_entering();
      hops_.push_back({.offset = std::exchange(offset_, 0), .container = type_, .is_proxy = true});
    }
  }
}

template <class Type>
void Path<Type>::note_entering() {
  if constexpr (std::same_as<Type, LiveType>) is_read_only_ |= type_->read_only;
}

template <class Type>
void Path<Type>::hop(std::optional<std::size_t> index) {
  note_entering();
  hops_.push_back({offset_, type_, index, false, is_keyed(type_->form)});
  offset_ = 0;
  type_ = type_.element();
  is_one_value_ &= index.has_value();
}

template <class Type>
Status Path<Type>::change_from(std::size_t first, const std::byte* place, const Edit& edit) const
  requires std::same_as<Type, LiveType>
{
  if (first == hops_.size()) return edit({type_, place + offset_});
  const Hop& next = hops_[first];
  const Live container(next.container, place + next.offset);
  const auto go_on = [&](Live part) { return change_from(first + 1, part.record(), edit); };
  if (next.is_proxy) {
    const Proxy proxy(container);
    const Status changed = go_on(proxy.value());
    return changed ? proxy.store() : changed;
  }
  if (container.kind() == Kind::optional) {
    if (Status present = set_length(container, 1); !present) return present;
  }
  if (next.key && !has_unique_keys(container.type().form) &&
      elements_with_key(container, *next.key).size() > 1)
    return Error{"several elements have that key; name one by its position"};
  const Live element =
      next.key ? element_with_key(container, *next.key) : container.child(*next.index);
  if (!element)
    return next.key ? Error{"it has no such key"} : too_few_elements(container.length());
  return next.enters_key && places_by_key(container.type()) ? change_key(container, element, go_on)
                                                            : go_on(element);
}

template class Path<LiveType>;
template class Path<StoredType>;

}  // namespace vitrine::value
