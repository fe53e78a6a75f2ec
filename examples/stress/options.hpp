#pragma once

#include "entities.hpp"

#include <vitrine/status.hpp>

#include <charconv>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace stress {

inline constexpr std::size_t max_entities = 100'000'000;

inline constexpr const char* usage =
    "usage: stress [-h HOST[:PORT]] [-p PORT] [-n COUNT] [-c] [-s]\n"
    "Moves many entities, for the console to look at.\n"
    "  -h HOST[:PORT]  where the console listens (127.0.0.1:2000)\n"
    "  -p PORT         its port\n"
    "  -n COUNT        entities to start with (1000000)\n"
    "  -c              complex entities: four archetypes, with structs and more strings\n"
    "  -s              still entities, with no Position or Velocity: those of the benchmarks\n"
    "Keys: a adds 100,000 entities, d destroys 100,000, x quits.\n";

struct Options {
  std::string address = "127.0.0.1";
  std::size_t count = 1'000'000;
  Shape shape = Shape::simple;
  bool moving = true;
  bool help = false;
};

inline vitrine::Result<std::size_t> parse_number(std::string_view what, std::string_view text,
                                                 std::size_t least, std::size_t most) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc{} && end == text.data() + text.size() && number >= least &&
      number <= most) {
    return number;
  }
  return vitrine::Error{std::string(what) + " must be a number from " + std::to_string(least) +
                        " to " + std::to_string(most) + ", not '" + std::string(text) + "'"};
}

inline vitrine::Result<Options> parse_options(std::span<char* const> arguments) {
  Options options;
  std::optional<std::string> port;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string flag = arguments[i];
    const bool takes_value = flag == "-h" || flag == "-p" || flag == "-n";
    if (takes_value && ++i == arguments.size()) return vitrine::Error{flag + " needs a value"};
    if (flag == "-h") {
      options.address = arguments[i];
    } else if (flag == "-p") {
      port = arguments[i];
    } else if (flag == "-n") {
      const auto count = parse_number("the count", arguments[i], 0, max_entities);
      if (!count) return count.error();
      options.count = *count;
    } else if (flag == "-c") {
      options.shape = Shape::complex;
    } else if (flag == "-s") {
      options.moving = false;
    } else if (flag == "--help") {
      options.help = true;
    } else {
      return vitrine::Error{"unknown option '" + flag + "'"};
    }
  }

  // -p wins over a port in -h. The colons of an IPv6 host are within brackets.
  const std::size_t colon = options.address.find(':', options.address.find(']') + 1);
  if (colon != std::string::npos) {
    if (!port) port = options.address.substr(colon + 1);
    options.address.erase(colon);
  }
  if (!port) return options;
  if (const auto number = parse_number("the port", *port, 1, 65535); !number) return number.error();
  options.address += ":" + *port;
  return options;
}

}  // namespace stress
