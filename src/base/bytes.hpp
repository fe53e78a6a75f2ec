// Reading and writing the little-endian numbers, varints and strings that the format is made of.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::detail {

static_assert(std::endian::native == std::endian::little,
              "snapshots hold columns as they are in memory, which must be little-endian");

using Bytes = std::span<const std::byte>;

template <class T>
[[nodiscard]] T load_bytes(const void* source) {
  T value;
  std::memcpy(&value, source, sizeof value);
  return value;
}

template <class T>
void store_bytes(void* target, const T& value) {
  std::memcpy(target, &value, sizeof value);
}

// Unlike memcpy and memcmp, these two accept the null pointer of an empty span.
inline void copy_bytes(void* target, Bytes source) {
  if (!source.empty()) std::memcpy(target, source.data(), source.size());
}

[[nodiscard]] inline bool same_bytes(Bytes a, Bytes b) {
  return a.size() == b.size() &&
         (a.empty() || a.data() == b.data() || std::memcmp(a.data(), b.data(), a.size()) == 0);
}

[[nodiscard]] inline Bytes text_bytes(std::string_view text) {
  return {reinterpret_cast<const std::byte*>(text.data()), text.size()};
}

[[nodiscard]] constexpr std::size_t round_up_to(std::size_t size, std::size_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

class ByteSink {
 public:
  void append(Bytes bytes) {
    const std::size_t start = bytes_.size();
    bytes_.resize(start + bytes.size());
    copy_bytes(bytes_.data() + start, bytes);
  }

  template <class T>
  void fixed(T value) {
    append({reinterpret_cast<const std::byte*>(&value), sizeof value});
  }

  void varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<std::byte>(value | 0x80));
    bytes_.push_back(static_cast<std::byte>(value));
  }

  void sized(Bytes bytes) {
    varint(bytes.size());
    append(bytes);
  }

  void text(std::string_view value) { sized(text_bytes(value)); }

  void clear() { bytes_.clear(); }
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }
  [[nodiscard]] Bytes bytes() const { return bytes_; }
  [[nodiscard]] std::vector<std::byte> release() && { return std::move(bytes_); }

 private:
  std::vector<std::byte> bytes_;
};

// Never reads past the end: after the first fault every call returns zero, and ok() is false.
class ByteCursor {
 public:
  explicit ByteCursor(Bytes bytes) : rest_(bytes) {}

  Bytes take(std::uint64_t size) {
    if (size > rest_.size()) return fail(), Bytes{};
    const Bytes taken = rest_.first(static_cast<std::size_t>(size));
    rest_ = rest_.subspan(taken.size());
    return taken;
  }

  template <class T>
  T fixed() {
    const Bytes bytes = take(sizeof(T));
    return bytes.empty() ? T{} : load_bytes<T>(bytes.data());
  }

  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = fixed<std::uint8_t>();
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    return fail(), 0;
  }

  std::uint32_t varint32() {
    const std::uint64_t value = varint();
    if (value > UINT32_MAX) return fail(), 0;
    return static_cast<std::uint32_t>(value);
  }

  // The length of a list whose items take at least `item_size` bytes each, so safe to allocate.
  std::size_t count(std::size_t item_size = 1) {
    const std::uint64_t value = varint();
    if (value > rest_.size() / item_size) return fail(), 0;
    return static_cast<std::size_t>(value);
  }

  Bytes sized() { return take(varint()); }

  std::string text() {
    const Bytes bytes = sized();
    if (bytes.empty()) return {};
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

  void fail() {
    ok_ = false;
    rest_ = {};
  }

  [[nodiscard]] bool ok() const { return ok_; }
  [[nodiscard]] std::size_t remaining() const { return rest_.size(); }

 private:
  Bytes rest_;
  bool ok_ = true;
};

}  // namespace vitrine::detail
