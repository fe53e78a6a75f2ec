// Input by frame, from a text file (docs/engine.md).
#pragma once

#include <vitrine/engine/input.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::runtime {

class InputScript {
 public:
  // Names are checked against `input`. `file` names the text in messages.
  static Result<InputScript> parse(std::string_view text, const std::string& file,
                                   const Input& input);
  static Result<InputScript> read(const std::string& path, const Input& input);

  // Injects the lines of one frame. After a jump in time, it first puts back what was held then.
  void play(std::uint64_t frame, Input& input);

 private:
  struct Line {
    enum class Kind : std::uint8_t { set, tap, mouse, wheel, text };

    std::uint64_t frame = 0;
    Kind kind = Kind::set;
    std::string text;  // a name, or what is typed
    Vec2 value{0};
  };

  static Result<Line> parse_line(std::string_view text, const Input& input);
  static void inject(const Line& line, Input& input);

  std::vector<Line> lines_;  // by frame
  std::size_t next_line_ = 0;
  std::uint64_t next_frame_ = 0;
};

}  // namespace vitrine::runtime
