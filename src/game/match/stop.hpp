#pragma once

#include <functional>

namespace vitrine::analysis {

// Says whether long work should give up. The game side cannot name std::stop_token, which not every
// C++20 library has, so this refers to one, or to anything like it. The default one never stops.
class Stop {
 public:
  Stop() = default;
  template <class Token>
    requires requires(const Token& token) { token.stop_requested(); }
  Stop(const Token& token) : requested_([&token] { return token.stop_requested(); }) {}

  [[nodiscard]] bool stop_requested() const { return requested_ && requested_(); }

 private:
  std::function<bool()> requested_;
};

}  // namespace vitrine::analysis
