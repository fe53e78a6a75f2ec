// What every fuzzer shares. It works the same under libFuzzer and in the replay of a corpus.
#pragma once

#include <cstddef>
#include <ctime>
#include <string_view>

namespace vitrine::fuzz {

[[noreturn]] void fail(std::string_view what);

inline void require(bool holds, std::string_view what) {
  if (!holds) fail(what);
}

// For a Status or a Result.
template <class Outcome>
void require_success(const Outcome& outcome) {
  if (!outcome) fail(outcome.error().message);
}

// What an input may cost: a fixed amount, and more for each of its bytes.
struct Allowance {
  std::size_t bytes = std::size_t{16} << 20;  // held at one time
  std::size_t bytes_per_byte = 4096;
  double seconds = 5;  // of processor time, so that a busy machine makes no difference
  double seconds_per_byte = 0.001;
};

// Fails when the process passes the allowance while this object lives: for memory, inside the
// allocation that does it. One at a time.
class Budget {
 public:
  explicit Budget(std::size_t input_size, const Allowance& allowance = {});
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;
  ~Budget();

 private:
  std::clock_t start_ = std::clock();
  double seconds_;
};

}  // namespace vitrine::fuzz
