#include "engine/editor_link/messages.hpp"

#include <charconv>

namespace vitrine::editing {

LogLine line_from(std::string_view message, LogLevel level, LineSource source) {
  LogLine line{level, source, std::string(message)};
  const std::string_view place = message.substr(0, message.find(": "));
  const std::size_t colon = place.rfind(':');
  if (place.size() == message.size() || colon == place.npos) return line;
  int number = 0;
  const char* const end = place.data() + place.size();
  if (std::from_chars(place.data() + colon + 1, end, number).ptr != end || number <= 0) return line;
  return {level, source, std::string(message.substr(place.size() + 2)),
          std::string(place.substr(0, colon)), number};
}

}  // namespace vitrine::editing
