// What the standard library of C++20 lacks for lists. A pointer to a member, such as &Field::name,
// serves as a function.
#pragma once

#include <algorithm>
#include <functional>
#include <type_traits>
#include <vector>

namespace vitrine {

// Null if there is none.
template <class List, class Test>
[[nodiscard]] auto* first_where(List&& list, Test test) {
  const auto found = std::ranges::find_if(list, test);
  return found != list.end() ? &*found : nullptr;
}

// Null if there is none.
template <class List, class T, class Key>
[[nodiscard]] auto* first_with(List&& list, Key key, const T& wanted) {
  return first_where(list, [&](const auto& item) { return std::invoke(key, item) == wanted; });
}

template <class List, class T>
[[nodiscard]] bool contains(const List& list, const T& wanted) {
  return std::find(list.begin(), list.end(), wanted) != list.end();
}

// What `make` gives for each item, as a vector of T, or else of its own type.
template <class T = void, class List, class Make>
[[nodiscard]] auto mapped(const List& list, Make make) {
  using Made = std::remove_cvref_t<std::invoke_result_t<Make&, decltype(*list.begin())>>;
  std::vector<std::conditional_t<std::is_void_v<T>, Made, T>> made;
  made.reserve(static_cast<std::size_t>(list.size()));
  for (const auto& item : list) made.emplace_back(std::invoke(make, item));
  return made;
}

template <class T, class Less = std::less<>>
void sort_unique(std::vector<T>& list, Less less = {}) {
  std::sort(list.begin(), list.end(), less);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace vitrine
