#pragma once

#include <optional>

namespace stress {

// Keys from stdin, without Enter and without waiting. stdin may also be a pipe, or closed.
class Keyboard {
 public:
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  std::optional<char> next_key();

 private:
  bool open_ = true;
};

}  // namespace stress
