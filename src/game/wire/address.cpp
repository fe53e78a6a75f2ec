#include "game/wire/address.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/letters.hpp"

namespace vitrine::wire {
namespace {

bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, text::is_digit);
}

Error bad_address(std::string_view text, std::string_view cause) {
  return {"'" + std::string(text) + "' is not an address: " + std::string(cause) +
          " (write HOST:PORT, such as 127.0.0.1:2000)"};
}

}  // namespace

Result<Address> parse_address(std::string_view text) {
  if (text.empty()) return bad_address(text, "it is empty");
  std::string_view host = text;
  std::optional<std::string_view> port;
  if (text.front() == '[') {
    const std::size_t close = text.find(']');
    if (close == text.npos) return bad_address(text, "the [ is not closed");
    host = text.substr(1, close - 1);
    const std::string_view rest = text.substr(close + 1);
    if (!rest.empty() && rest.front() != ':') return bad_address(text, "a : must follow the ]");
    if (!rest.empty()) port = rest.substr(1);
  } else if (all_digits(text)) {
    host = {};
    port = text;
  } else if (std::count(text.begin(), text.end(), ':') == 1) {
    host = text.substr(0, text.find(':'));
    port = text.substr(host.size() + 1);
  }
  if (std::any_of(host.begin(), host.end(), [](char c) { return c <= ' ' || c == '/'; })) {
    return bad_address(text, "the host has a character that no host name has");
  }

  Address address;
  if (!host.empty()) address.host = host;
  if (port && (!all_digits(*port) ||
               std::from_chars(port->data(), port->data() + port->size(), address.port).ec !=
                   std::errc{})) {
    return bad_address(text, "the port must be a number from 0 to 65535");
  }
  return address;
}

std::string to_string(const Address& address) {
  const bool ipv6 = address.host.find(':') != std::string::npos;
  return (ipv6 ? "[" + address.host + "]" : address.host) + ":" + std::to_string(address.port);
}

}  // namespace vitrine::wire
