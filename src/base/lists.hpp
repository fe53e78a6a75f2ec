// What the standard library lacks for lists that are searched from front to back. A `key` picks the
// part of an item that is compared, such as &Field::name.
#pragma once

#include <algorithm>
#include <functional>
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

template <class T, class Less = std::less<>>
void sort_unique(std::vector<T>& list, Less less = {}) {
  std::sort(list.begin(), list.end(), less);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace vitrine
