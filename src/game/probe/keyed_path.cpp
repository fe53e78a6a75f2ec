#include "game/probe/keyed_path.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

namespace vitrine::probing {
namespace {

// Or edits could nest a type in itself until its destructor overflows the stack.
constexpr std::size_t most_hops_to_key = 32;

// From the bits of a double. NaN would break the container's order.
std::optional<std::string> real_key_bytes(const TypeInfo& type, std::string_view text) {
  std::uint64_t bits = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, bits);
  const auto real = std::bit_cast<double>(bits);
  std::string bytes(type.size, '\0');
  if (error != std::errc{} || stop != end || std::isnan(real) ||
      !value::store_number(type.kind, Number(real), bytes.data()))
    return std::nullopt;
  return bytes;
}

bool take_key(const TypeInfo& type, std::string_view& text, std::vector<std::string>& parts) {
  if (type.proxy != nullptr) return take_key(*type.proxy, text, parts);
  if (type.kind == Kind::structure) {
    return std::ranges::all_of(
        type.fields, [&](const FieldInfo& field) { return take_key(*field.type, text, parts); });
  }
  if (type.kind == Kind::array) {
    for (std::size_t i = 0; i < type.count; ++i) {
      if (!take_key(*type.element, text, parts)) return false;
    }
    return true;
  }
  if (!is_scalar(type.kind) && type.kind != Kind::string) return false;
  std::optional<std::string> part = value::take_key_step(text);
  if (!part) return false;
  part = is_floating(type.kind) ? real_key_bytes(type, *part)
                                : value::key_bytes(value::LiveType(type), *part);
  if (!part) return false;
  parts.push_back(*std::move(part));
  return true;
}

Status store_key(value::Live key, const std::string*& next) {
  if (key.type().proxy != nullptr) {
    const value::Proxy proxy(key);
    const Status stored = store_key(proxy.value(), next);
    return stored ? proxy.store() : stored;
  }
  if (key.kind() == Kind::string) {
    *static_cast<std::string*>(key.object()) = *next++;
  } else if (is_scalar(key.kind())) {
    std::memcpy(key.object(), next++->data(), key.type().size);
  }
  for (std::uint32_t i = 0; i < key.child_count(); ++i) {
    if (Status stored = store_key(key.child(i), next); !stored) return stored;
  }
  return {};
}

}  // namespace

std::optional<KeyedPath> KeyedPath::find(const TypeInfo& component, std::string_view text) {
  KeyedPath path;
  const TypeInfo* root = &component;
  std::size_t hops = 0;
  // From the first key that cannot be added, the rest is an ordinary path.
  for (std::size_t at = text.find("[="); at != std::string_view::npos; at = text.find("[=")) {
    value::LivePath way(*root);
    if (!way.follow(text.substr(0, at))) break;
    way.enter_proxy();
    const TypeInfo& container = *way.type();
    hops += way.hop_count() + 1;
    if (hops > most_hops_to_key) return std::nullopt;
    if (!value::places_by_key(container) || container.operations.insert == nullptr ||
        container.read_only || way.is_read_only() || way.is_size() || !way.is_one_value())
      break;
    const TypeInfo& element = *container.element;
    std::string_view rest = text.substr(at);
    std::vector<std::string> key;
    const bool has_values = is_map(container.form);
    if (!take_key(has_values ? *element.fields[0].type : element, rest, key) || key.empty()) break;
    // A path that ends at a simple element of a set changes that element.
    const bool only_adds = rest.empty() && (has_values || !value::simple_key_type(way.type()));
    if (!only_adds && !(has_values && rest.starts_with(".value"))) break;
    path.steps_.push_back({std::move(way), std::move(key)});
    if (only_adds) return path;
    root = &element;
    text = rest.substr(1);
  }
  if (path.steps_.empty()) return std::nullopt;
  Result<value::FieldPath> field = value::FieldPath::find(*root, text);
  if (!field) return std::nullopt;
  path.field_ = *std::move(field);
  return path;
}

Status KeyedPath::write_from(std::size_t first, void* object, const value::FieldValues& values,
                             std::size_t index) const {
  const auto is_there = [](value::Live) { return true; };
  const auto lack = [] { return Error{"a list on the way is too short, or an optional is empty"}; };
  if (first == steps_.size()) {
    if (!field_) return {};
    return field_->visit(object, is_there) ? field_->write(object, values, index) : lack();
  }
  const Step& step = steps_[first];
  if (!step.to_container.any(object, {}, is_there)) return lack();
  return step.to_container.change(object, [&](value::Live container) -> Status {
    const TypeInfo& type = container.type();
    const reflect::ScratchObject loose(*type.element);
    const value::Live key = value::key_of(type, {*type.element, loose.get()});
    const std::string* parts = step.key.data();
    if (Status stored = store_key(key, parts); !stored) return stored;
    if (void* element = type.operations.find(type, container.record(), key.record()))
      return write_from(first + 1, element, values, index);
    if (Status written = write_from(first + 1, loose.get(), values, index); !written)
      return written;
    if (type.operations.insert(type, container.object(), loose.get())) return {};
    return Error{"it does not take that key"};
  });
}

}  // namespace vitrine::probing
