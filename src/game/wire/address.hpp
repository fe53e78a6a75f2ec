#pragma once

#include <vitrine/status.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace vitrine::wire {

inline constexpr std::uint16_t default_port = 2000;

struct Address {
  std::string host = "127.0.0.1";
  std::uint16_t port = default_port;

  bool operator==(const Address&) const = default;
};

// Reads "host:port", "host", ":port", "port" or "[::1]:port". What is left out keeps its default.
Result<Address> parse_address(std::string_view text);
[[nodiscard]] std::string to_string(const Address& address);

}  // namespace vitrine::wire
