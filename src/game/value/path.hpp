// The way from a component to a part of it, such as "bounds.min.x" or "items[2].count".
//
// "[*]" stands for every element, "[=wood]" for the one with that key, and ".size" for the length
// of a string or a vector. Within a key, a backslash goes before each "]" or backslash. A path goes
// through an optional to its value, which "[0]" also names, and through a type to its proxy. It is
// followed by types and by the present length of each container, never by an offset from outside.
#pragma once

#include <vitrine/status.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "game/value/containers.hpp"
#include "game/value/keys.hpp"
#include "game/value/shared_link.hpp"

namespace vitrine::value {

template <class Type>
class Path {
 public:
  explicit Path(Type root) : type_(root) {}

  // Each makes the path longer. After a failure, type() is the one in which it got stuck.
  Status follow(std::string_view text);
  Status enter_field(std::string_view name);
  // With no index, it enters every element.
  Status enter_element(std::optional<std::size_t> index);
  // The element of a set or a map whose key is `text`, as key_bytes() reads it.
  Status enter_key(std::string_view text);
  // Does nothing unless the part's type has a proxy.
  void enter_proxy();

  // Of the part. If is_size(), the path means that part's length.
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] bool is_size() const { return is_size_; }
  // False with "[*]".
  [[nodiscard]] bool is_one_value() const { return is_one_value_; }
  // The innermost named field on the way, or null.
  [[nodiscard]] const typename Type::Field* field() const { return field_; }
  [[nodiscard]] bool is_read_only() const { return is_read_only_; }
  // Whether it leads into a key, so that a change may give the element another index.
  [[nodiscard]] bool enters_key() const { return std::ranges::any_of(hops_, &Hop::enters_key); }
  // The same for a container that was rebuilt from a save, and does not keep its keys apart.
  [[nodiscard]] bool enters_unguarded_key() const
    requires std::same_as<Type, LiveType>
  {
    return std::ranges::any_of(
        hops_, [](const Hop& one) { return one.enters_key && !places_by_key(*one.container); });
  }
  // The vectors, optionals and proxies on the way, and the arrays with "[*]".
  [[nodiscard]] std::size_t hop_count() const { return hops_.size(); }
  // Where the part lies within the last of those elements, or else within the component.
  [[nodiscard]] std::size_t offset() const { return offset_; }
  // If a step failed for want of a field, its name. It points into the step's text.
  [[nodiscard]] std::optional<std::string_view> missing_field() const { return missing_field_; }

  // Whether test(Cursor) passes for a value that it leads to. There is none if a container is too
  // short.
  template <class Test>
  bool any(const void* component, typename Type::Heap heap, Test&& test) const {
    const auto* start = static_cast<const std::byte*>(component);
    if (hops_.empty()) return test(Cursor<Type>(type_, start + offset_, heap));
    Entered entered;
    return any_from(0, start, heap, test, entered);
  }

  // Of a path to one value. Absent if a container on the way is too short, or if it leads into a
  // proxy, which lasts only as long as a call of any() or change().
  [[nodiscard]] Cursor<Type> at(const void* component, typename Type::Heap heap = {}) const {
    Cursor<Type> found;
    if (std::ranges::any_of(hops_, &Hop::is_proxy)) return found;
    any(component, heap, [&](Cursor<Type> value) { return static_cast<bool>(found = value); });
    return found;
  }

  // Lets `edit` write to that one value in a live object. Each empty optional on the way gets a
  // value.
  using Edit = std::function<Status(Live)>;
  Status change(void* component, const Edit& edit) const
    requires std::same_as<Type, LiveType>
  {
    return change_from(0, static_cast<const std::byte*>(component), edit);
  }

 private:
  // Into the elements or the proxy of the container at `offset`.
  struct Hop {
    std::size_t offset = 0;
    Type container;
    std::optional<std::size_t> index;
    bool is_proxy = false;
    bool enters_key = false;
    std::optional<std::string> key{};  // Its bytes, in place of an index.
  };

  // The shared objects that each hop has led to. Round a cycle, "[*]" would else multiply the work
  // at every step.
  using Entered = std::set<std::pair<std::size_t, std::uint64_t>>;

  void hop(std::optional<std::size_t> index);
  void note_entering();
  Status change_from(std::size_t first, const std::byte* place, const Edit& edit) const
    requires std::same_as<Type, LiveType>;

  template <class Test>
  bool any_from(std::size_t first, const std::byte* place, typename Type::Heap heap, Test& test,
                Entered& entered) const {
    if (first == hops_.size()) return test(Cursor<Type>(type_, place + offset_, heap));
    const Hop& next = hops_[first];
    Cursor<Type> container(next.container, place + next.offset, heap);
    const auto go_on = [&](Cursor<Type> part) {
      return any_from(first + 1, part.record(), part.heap(), test, entered);
    };
    if constexpr (std::same_as<Type, LiveType>) {
      if (next.is_proxy) return go_on(Proxy(container).value());
    } else if (const std::uint64_t identity = container.identity(); identity != 0) {
      container = resolved(container);
      if (!is_one_value_ && !entered.emplace(first, identity).second) return false;
    }
    if (next.key && !has_unique_keys(container.type().form)) {
      const auto all = elements_with_key(container, *next.key);
      return std::any_of(all.rbegin(), all.rend(), go_on);
    }
    if (next.key) {
      const Cursor<Type> element = element_with_key(container, *next.key);
      return element && go_on(element);
    }
    const std::optional<std::size_t> index = next.index;
    const auto elements = container.elements();
    for (std::size_t element = index.value_or(0); element < elements.size(); ++element) {
      if (go_on(elements[element])) return true;
      if (index) break;
    }
    return false;
  }

  std::vector<Hop> hops_;
  std::size_t offset_ = 0;
  Type type_;
  const typename Type::Field* field_ = nullptr;
  std::optional<std::string_view> missing_field_;
  bool is_size_ = false;
  bool is_one_value_ = true;
  bool is_read_only_ = false;
};

// "[=wood]"
[[nodiscard]] std::string key_step(std::string_view text);
// Takes such a step off the start of `text`, and gives its key. Nothing if there is no whole one.
[[nodiscard]] std::optional<std::string> take_key_step(std::string_view& text);

using LivePath = Path<LiveType>;
using StoredPath = Path<StoredType>;

}  // namespace vitrine::value
