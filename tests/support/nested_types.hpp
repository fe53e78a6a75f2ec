// Types that nest the standard library's at random, with random values and a test for equality that
// owe nothing to reflection.
#pragma once

#include <vitrine/entity.hpp>

#include <algorithm>
#include <array>
#include <bitset>
#include <chrono>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

namespace vitrine::test::nested {

enum class Suit : std::uint8_t { clubs, hearts, spades };
using Moment = std::chrono::time_point<std::chrono::steady_clock, std::chrono::milliseconds>;

constexpr std::uint64_t next_seed(std::uint64_t seed, std::uint64_t salt) {
  seed = (seed + salt) * 0x9E3779B97F4A7C15;
  return seed ^ seed >> 29;
}

template <std::uint64_t Seed, class... Choice>
using OneOf = std::tuple_element_t<Seed % sizeof...(Choice), std::tuple<Choice...>>;

template <std::uint64_t Seed>
using Key = OneOf<next_seed(Seed, 1), int, std::string, Entity, Suit, std::int64_t>;

template <std::uint64_t Seed, int Depth>
struct Nesting {
  using A = typename Nesting<next_seed(Seed, 2), Depth - 1>::type;
  using B = typename Nesting<next_seed(Seed, 3), 0>::type;
  using K = Key<Seed>;
  using type = OneOf<Seed, std::map<K, A>, std::multimap<K, A>, std::unordered_map<K, A>,
                     std::unordered_multimap<K, A>, std::list<A>, std::vector<A>, std::optional<A>,
                     std::tuple<B, A>, std::variant<std::monostate, A, B>, std::shared_ptr<A>,
                     std::array<A, 2>, std::deque<A>>;
};

template <std::uint64_t Seed>
struct Nesting<Seed, 0> {
  using K = Key<Seed>;
  using type =
      OneOf<Seed, int, double, Entity, std::string, std::u16string, std::bitset<9>,
            std::vector<bool>, std::filesystem::path, Moment, std::minstd_rand, std::set<K>,
            std::multiset<K>, std::unordered_set<K>, std::unordered_multiset<K>>;
};

// The outermost container is the Number-th, so that twelve of these have each at least once.
template <std::uint64_t Number>
struct Nested {
  typename Nesting<next_seed(Number, 4) / 24 * 12 + Number % 12, 3>::type value{};
  std::unique_ptr<typename Nesting<next_seed(Number, 5), 1>::type> owned{};
};

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Argument>
inline constexpr bool is_a<Template<Argument...>, Template> = true;

template <class T>
concept Holder = is_a<T, std::optional> || is_a<T, std::shared_ptr> || is_a<T, std::unique_ptr>;

class Values {
 public:
  Values(unsigned seed, std::vector<Entity> entities)
      : random_(seed), entities_(std::move(entities)) {}

  template <class T>
  T make() {
    T value{};
    fill(value);
    return value;
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  void fill(std::monostate&) {}
  void fill(Entity& entity) { entity = entities_[below(entities_.size())]; }
  void fill(Suit& suit) { suit = static_cast<Suit>(below(3)); }
  void fill(std::string& text) { text = std::string(below(20), static_cast<char>('a' + below(3))); }
  void fill(std::u16string& text) {
    text = std::u16string(u"é\U0001F600x").substr(0, below(2) * 4);
  }
  void fill(std::filesystem::path& path) { path = "maps/" + make<std::string>(); }
  void fill(std::bitset<9>& bits) { bits = below(512); }
  void fill(Moment& moment) { moment += std::chrono::milliseconds(below(99999)); }
  void fill(std::minstd_rand& engine) { engine.discard(below(50)); }

  template <class... Alternative>
  void fill(std::variant<Alternative...>& variant) {
    const std::size_t index = below(3);
    if (index == 1) fill(variant.template emplace<1>());
    if (index == 2) fill(variant.template emplace<2>());
  }

  template <class T>
  void fill(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = below(2) != 0;
    } else if constexpr (std::is_arithmetic_v<T>) {
      value = static_cast<T>(static_cast<int>(below(40)) - 20) / 2;
    } else if constexpr (requires { value.owned; }) {
      fill(value.value);
      fill(value.owned);
    } else if constexpr (Holder<T>) {
      if (below(4) == 0) return;
      using Held = std::remove_reference_t<decltype(*value)>;
      if constexpr (is_a<T, std::optional>) {
        value.emplace(make<Held>());
      } else {
        value = std::make_unique<Held>(make<Held>());
      }
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
      std::apply([&](auto&... item) { (fill(item), ...); }, value);
    } else {
      for (std::size_t left = below(4); left != 0; --left) add_element(value);
    }
  }

  template <class T>
  void add_element(T& container) {
    if constexpr (requires { typename T::mapped_type; }) {
      const auto key = make<typename T::key_type>();
      container.emplace(key, make<typename T::mapped_type>());
    } else {
      container.insert(container.end(), make<typename T::value_type>());
    }
  }

  std::mt19937 random_;
  std::vector<Entity> entities_;
};

// Pointers are equal if what they lead to is.
template <class T>
bool same(const T& a, const T& b) {
  const auto each = [](const auto& x, const auto& y) { return same(x, y); };
  if constexpr (requires { a.owned; }) {
    return same(a.value, b.value) && same(a.owned, b.owned);
  } else if constexpr (Holder<T>) {
    return !a == !b && (!a || same(*a, *b));
  } else if constexpr (is_a<T, std::variant>) {
    return a.index() == b.index() && (a.index() != 1 || same(std::get<1>(a), std::get<1>(b))) &&
           (a.index() != 2 || same(std::get<2>(a), std::get<2>(b)));
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    return same(std::get<0>(a), std::get<0>(b)) && same(std::get<1>(a), std::get<1>(b));
  } else if constexpr (requires { typename T::hasher; }) {
    return std::is_permutation(a.begin(), a.end(), b.begin(), b.end(), each);
  } else if constexpr (requires { typename T::allocator_type; } &&
                       !std::is_same_v<T, std::vector<bool>>) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), each);
  } else {
    return a == b;
  }
}

}  // namespace vitrine::test::nested
