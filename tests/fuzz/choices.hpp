// Reads a fuzzer's input as a run of choices, so that most inputs are well-formed messages and
// reach the code behind the parser. Once the input is used up, every choice is 0.
#pragma once

#include "game/wire/messages.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace vitrine::fuzz {

class Choices {
 public:
  Choices(const std::uint8_t* data, std::size_t size)
      : rest_(std::as_bytes(std::span(data, size))) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  std::vector<std::byte> bytes(std::size_t count) {
    const auto taken = rest_.first(std::min(count, rest_.size()));
    rest_ = rest_.subspan(taken.size());
    return {taken.begin(), taken.end()};
  }
  std::vector<std::byte> rest() { return bytes(rest_.size()); }
  template <class T>
  T raw() {
    T value{};
    const std::vector<std::byte> taken = bytes(sizeof value);
    std::copy(taken.begin(), taken.end(), reinterpret_cast<std::byte*>(&value));
    return value;
  }

  std::size_t below(std::size_t count) { return raw<std::uint8_t>() % count; }
  bool flag() { return below(2) == 1; }
  bool rarely() { return below(16) == 15; }
  template <class List>
  auto one_of(const List& list) {
    return *(std::begin(list) + below(std::size(list)));
  }
  // Small, or near a power of two, or anything.
  std::uint64_t number() {
    const std::size_t choice = below(256);
    if (choice < 224) return choice % 16;
    if (choice < 248) return (std::uint64_t{2} << below(64)) - below(2);
    return raw<std::uint64_t>();
  }
  std::string text() {
    const std::vector<std::byte> taken = bytes(below(24));
    return {reinterpret_cast<const char*>(taken.data()), taken.size()};
  }
  Entity entity() {
    if (rarely()) return flag() ? Entity{} : raw<Entity>();
    const auto choice = static_cast<std::uint32_t>(below(256));
    return {choice % 16, choice >= 224 ? 1U : 0U};
  }
  template <class Make>
  auto list(std::size_t most, Make make) {
    std::vector<decltype(make())> items;
    for (std::size_t left = (below(most + 1) + 1) % (most + 1); left > 0; --left) {
      items.push_back(make());
    }
    return items;
  }
  std::vector<Entity> entities() {
    return list(7, [&] { return entity(); });
  }

  void damage(std::vector<std::byte>& target) {
    if (target.empty()) return;
    const std::size_t place = raw<std::uint16_t>() % target.size();
    if (rarely()) return target.resize(place);
    target[place] = raw<std::byte>();
  }

 private:
  std::span<const std::byte> rest_;
};

}  // namespace vitrine::fuzz
