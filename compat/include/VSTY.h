// Strong types: `using Armour = vsty::strong_type_t<int, vsty::counter<>>;` is an int that is a
// component of its own.
#pragma once

#include <vitrine/reflect.hpp>

#include <compare>
#include <concepts>
#include <cstddef>
#include <functional>
#include <limits>
#include <ostream>
#include <type_traits>
#include <utility>

namespace vsty {

namespace detail {

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif

// Number N is taken once Taker<N> has been instantiated, since that defines is_taken.
template <std::size_t N>
struct Number {
  friend auto is_taken(Number);
};

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

template <std::size_t N>
struct Taker {
  friend auto is_taken(Number<N>) { return true; }
};

// Gallops, so that the depth of templates stays small however many numbers are taken.
template <class Use, std::size_t First = 0, std::size_t Step = 64>
consteval std::size_t take_number() {
  if constexpr (requires(Use) { is_taken(Number<First + Step - 1>{}); }) {
    return take_number<Use, First + Step, Step>();
  } else if constexpr (Step != 1) {
    return take_number<Use, First, Step / 8>();
  } else {
    static_assert(sizeof(Taker<First>) != 0);
    return First;
  }
}

template <class T>
concept Unsigned = std::unsigned_integral<T> && !std::same_as<T, bool>;

}  // namespace detail

// A new number at each mention. Numbers, unlike lambdas, give strong types distinct names.
template <class Use = decltype([] {}), std::size_t Number = detail::take_number<Use>()>
inline constexpr std::size_t counter = Number;

template <class T, auto Id, class Null = void>
class strong_type_t {
 public:
  constexpr strong_type_t() = default;
  constexpr strong_type_t()
    requires(!std::is_void_v<Null>)
      : value_(Null::value) {}
  constexpr explicit strong_type_t(const T& value) : value_(value) {}
  constexpr explicit strong_type_t(T&& value) : value_(std::move(value)) {}

  constexpr strong_type_t& operator=(const T& value) {
    value_ = value;
    return *this;
  }
  constexpr strong_type_t& operator=(T&& value) {
    value_ = std::move(value);
    return *this;
  }

  constexpr operator T&() { return value_; }
  constexpr operator const T&() const { return value_; }
  constexpr T& operator()() { return value_; }
  constexpr const T& operator()() const { return value_; }
  constexpr T& value() { return value_; }
  constexpr const T& value() const { return value_; }

  constexpr bool has_value() const
    requires(!std::is_void_v<Null>)
  {
    return value_ != Null::value;
  }

  constexpr bool operator==(const strong_type_t& other) const
    requires std::equality_comparable<T>
  {
    return value_ == other.value_;
  }
  constexpr auto operator<=>(const strong_type_t& other) const
    requires std::three_way_comparable<T>
  {
    return value_ <=> other.value_;
  }
  // Numbers get these three through the conversion; a class's operators may be templates.
  constexpr bool operator==(const T& other) const
    requires std::is_class_v<T> && std::equality_comparable<T>
  {
    return value_ == other;
  }
  constexpr auto operator<=>(const T& other) const
    requires std::is_class_v<T> && std::three_way_comparable<T>
  {
    return value_ <=> other;
  }
  friend std::ostream& operator<<(std::ostream& out, const strong_type_t& self)
    requires std::is_class_v<T> && requires(const T& inner) { out << inner; }
  {
    return out << self.value_;
  }

  struct hash {
    std::size_t operator()(const strong_type_t& strong) const {
      return std::hash<T>{}(strong.value_);
    }
  };

  // `count` bits from bit `first` up; by default all the rest.
  constexpr void set_bits(std::type_identity_t<T> bits, std::size_t first,
                          std::size_t count = all_bits)
    requires detail::Unsigned<T>
  {
    if (first >= all_bits) return;
    const T field = static_cast<T>(low_bits(count) << first);
    value_ = static_cast<T>((value_ & ~field) | (bits << first & field));
  }
  constexpr T get_bits(std::size_t first, std::size_t count = all_bits) const
    requires detail::Unsigned<T>
  {
    return first < all_bits ? static_cast<T>(value_ >> first & low_bits(count)) : T{0};
  }
  constexpr auto get_bits_signed(std::size_t first, std::size_t count = all_bits) const
    requires detail::Unsigned<T>
  {
    using Signed = std::make_signed_t<T>;
    if (first >= all_bits || count == 0) return Signed{0};
    const std::size_t width = count < all_bits - first ? count : all_bits - first;
    const T sign = static_cast<T>(T{1} << (width - 1));
    return static_cast<Signed>((get_bits(first, width) ^ sign) - sign);
  }

 private:
  static constexpr std::size_t all_bits = 8 * sizeof(T);

  static constexpr T low_bits(std::size_t count) {
    return count < all_bits ? static_cast<T>((T{1} << count) - 1) : (std::numeric_limits<T>::max)();
  }

  friend void vitrine_describe(vitrine::Description<strong_type_t>& type) {
    type.field("value", &strong_type_t::value_);
  }

  T value_{};
};

}  // namespace vsty

template <class T, auto Id, class Null>
inline constexpr bool vitrine::enable_copy<vsty::strong_type_t<T, Id, Null>> =
    vitrine::detail::Copyable<T>;
