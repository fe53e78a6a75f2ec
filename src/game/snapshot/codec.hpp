// Writes and reads a structure from one description, so that the two directions cannot disagree.
//
// A structure goes as its members, in the order of their declaration. A string or a list goes as
// its length and then its contents, and a variant as its index and then its value. A Layout
// describes the types that go otherwise, and must change nothing while they are written:
//
//   static void describe(auto& io, Loss& loss) {
//     io(loss.frames);
//     io.flags(loss.at_least);
//   }
//
// Its `varints` says whether unsigned numbers and enums go as varints. Other numbers go as they
// are.
#pragma once

#include <vitrine/detail/plain_struct.hpp>
#include <vitrine/entity.hpp>

#include <algorithm>
#include <concepts>
#include <variant>

#include "base/bytes.hpp"
#include "game/snapshot/list_limit.hpp"

namespace vitrine::detail {

// `Stream` is a ByteSink or a ByteCursor.
template <class Layout, class Stream>
class Codec {
  static constexpr bool reads = std::is_same_v<Stream, ByteCursor>;
  template <class T>
  static constexpr bool is_varint =
      Layout::varints && (std::is_unsigned_v<T> || std::is_enum_v<T>)&&!std::same_as<T, std::byte>;
  template <class T>
  static constexpr bool is_fixed =
      (std::is_scalar_v<T> && !is_varint<T>) || std::same_as<T, Entity>;

 public:
  // `in_all` limits the items of all lists together, but for those that are fixed or go by list().
  explicit Codec(Stream& stream, ListLimit in_all = {SIZE_MAX, "items"})
      : stream_(stream), in_all_(in_all) {}

  // A writer also takes constants.
  template <class... Ts>
  void operator()(Ts&... values) {
    (code(const_cast<std::remove_const_t<Ts>&>(values)), ...);
  }

  template <class T>
  void fixed(T& value) {
    if constexpr (reads) {
      using Stored = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;
      value = static_cast<T>(stream_.template fixed<Stored>());
    } else {
      stream_.fixed(value);
    }
  }

  // As one varint, with the first in the lowest bit. A reader ignores further bits.
  void flags(std::same_as<bool> auto&... flag) {
    std::uint64_t bits = 0;
    unsigned place = 0;
    ((bits |= std::uint64_t{flag} << place++), ...);
    code(bits);
    if constexpr (reads) ((flag = (bits & 1) != 0, bits >>= 1), ...);
  }

  template <class T, class F>
  void list(std::vector<T>& items, const ListLimit& limit, F code_item) {
    code_items(items, count(items.size(), limit, 0), code_item);
  }
  template <class T>
  void list(std::vector<T>& items, const ListLimit& limit) {
    list(items, limit, [this](T& item) { code(item); });
  }

  // Refuses what has been read, unless it holds.
  void require([[maybe_unused]] bool holds) {
    if constexpr (reads) {
      if (!holds) stream_.fail();
    }
  }

  // That `in_all` has counted.
  [[nodiscard]] std::size_t items() const { return items_; }

  // What a reader has come to. `malformed` is the message if it was no limit that stopped it.
  template <class T>
  Result<T> result(T value, const char* malformed) const {
    if (stream_.ok()) return value;
    return within_ ? Error{malformed} : within_.error();
  }

  template <std::size_t First = 0, class Variant>
  void read_alternative(Variant& choice, std::uint64_t index) {
    if constexpr (First == std::variant_size_v<Variant>) {
      stream_.fail();
    } else if (index == First) {
      code(choice.template emplace<First>());
    } else {
      read_alternative<First + 1>(choice, index);
    }
  }

 private:
  template <class T>
  void code(T& value) {
    if constexpr (requires { Layout::describe(*this, value); }) {
      Layout::describe(*this, value);
    } else {
      code_by_default(value);
    }
  }

  template <class T>
  void code_by_default(T& value) {
    if constexpr (is_fixed<T>) {
      fixed(value);
    } else if constexpr (is_varint<T> && reads) {
      const std::uint64_t number = stream_.varint();
      value = static_cast<T>(number);
      require(static_cast<std::uint64_t>(value) == number);
    } else if constexpr (is_varint<T>) {
      stream_.varint(static_cast<std::uint64_t>(value));
    } else if constexpr (!std::is_empty_v<T>) {
      code_members(Binding<field_count<T>>::members(value));
    }
  }

  template <class... Ts>
  void code_members(const Members<Ts...>& members) {
    const volatile void* const* next = members.addresses;
    (code(*static_cast<Ts*>(const_cast<void*>(*next++))), ...);
  }

  void code_by_default(std::string& text) {
    if constexpr (reads) {
      text = stream_.text();
    } else {
      stream_.text(text);
    }
  }

  template <class T>
  void code_by_default(std::vector<T>& items) {
    if constexpr (!is_fixed<T>) {
      const std::size_t size = count(items.size(), in_all_, items_);
      items_ += size;
      code_items(items, size, [this](T& item) { code(item); });
    } else if constexpr (reads) {
      items.resize(stream_.count(sizeof(T)));
      copy_bytes(items.data(), stream_.take(items.size() * sizeof(T)));
    } else {
      stream_.varint(items.size());
      stream_.append(std::as_bytes(std::span(items)));
    }
  }

  template <class... Ts>
  void code_by_default(std::variant<Ts...>& choice) {
    if constexpr (reads) {
      read_alternative(choice, stream_.varint());
    } else {
      stream_.varint(choice.index());
      std::visit(*this, choice);
    }
  }

  // The length of a list, whose limit has been used up by `earlier` items so far.
  std::size_t count(std::size_t size, [[maybe_unused]] const ListLimit& limit,
                    [[maybe_unused]] std::size_t earlier) {
    if constexpr (reads) {
      size = stream_.count();
      if (earlier + size <= limit.most) return size;
      within_ = limit.check(earlier + size);
      return stream_.fail(), 0;
    } else {
      stream_.varint(size);
      return size;
    }
  }

  template <class T, class F>
  void code_items(std::vector<T>& items, [[maybe_unused]] std::size_t size, F code_item) {
    if constexpr (reads) {
      // A length alone must not claim memory out of all proportion to the bytes.
      constexpr std::size_t memory_per_byte = 32;
      items.reserve(std::min(size, stream_.remaining() * memory_per_byte / sizeof(T)));
      while (items.size() < size && stream_.ok()) code_item(items.emplace_back());
    } else {
      for (T& item : items) code_item(item);
    }
  }

  Stream& stream_;
  ListLimit in_all_;
  std::size_t items_ = 0;
  Status within_;
};

template <class Layout>
using ByteWriter = Codec<Layout, ByteSink>;
template <class Layout>
using ByteReader = Codec<Layout, ByteCursor>;

}  // namespace vitrine::detail
