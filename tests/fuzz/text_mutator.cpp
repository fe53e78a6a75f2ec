// Changes whole words and lines, since most changes to single bytes end at the first syntax error.
#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace {

constexpr std::array<std::string_view, 24> edge_numbers{"0",
                                                        "1",
                                                        "2",
                                                        "3",
                                                        "4",
                                                        "8",
                                                        "16",
                                                        "-1",
                                                        "128",
                                                        "256",
                                                        "16384",
                                                        "65536",
                                                        "268435456",
                                                        "2147483648",
                                                        "4294967295",
                                                        "4294967296",
                                                        "9223372036854775808",
                                                        "18446744073709551615",
                                                        "1e39",
                                                        "1e-400",
                                                        "1e999",
                                                        "0.5",
                                                        "1.500000",
                                                        "1,500000"};

bool is_word_byte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0; }

// The first word from `at` on; empty at the end.
std::string_view word_near(std::string_view text, std::size_t at) {
  const auto* inside = std::find_if(text.begin() + at, text.end(), is_word_byte);
  const auto* first = inside;
  while (first != text.begin() && is_word_byte(first[-1])) --first;
  return {first, std::find_if_not(inside, text.end(), is_word_byte)};
}

std::string_view line_near(std::string_view text, std::size_t at) {
  const std::size_t first = text.rfind('\n', at) + 1;
  return text.substr(first, std::min(text.find('\n', first), text.size() - 1) + 1 - first);
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  std::minstd_rand random(seed);
  const auto choice = random() % 8;
  if (size == 0 || choice >= 5) return LLVMFuzzerMutate(data, size, most);
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const auto pick = [&] { return (choice < 3 ? word_near : line_near)(text, random() % size); };
  std::string_view old_part = pick();
  std::string_view new_part = pick();
  const bool is_number = !old_part.empty() && old_part[0] >= '0' && old_part[0] <= '9';
  if (is_number) new_part = edge_numbers[random() % edge_numbers.size()];
  if (choice == 3) old_part = old_part.substr(0, 0);
  if (choice == 4) new_part = {};
  std::string changed(text);
  changed.replace(static_cast<std::size_t>(old_part.data() - text.data()), old_part.size(),
                  new_part);
  if (changed.size() > most) return LLVMFuzzerMutate(data, size, most);
  std::copy(changed.begin(), changed.end(), data);
  return changed.size();
}
