// Stands in for libFuzzer, so that any compiler can replay a corpus.
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

int main(int count, char** arguments) {
  std::set<std::filesystem::path> inputs;
  for (int i = 1; i < count; ++i) {
    if (arguments[i][0] == '-') continue;  // One of libFuzzer's flags.
    if (std::filesystem::is_directory(arguments[i])) {
      inputs.insert(std::filesystem::directory_iterator(arguments[i]), {});
    } else {
      inputs.insert(arguments[i]);
    }
  }
  for (const std::filesystem::path& input : inputs) {
    std::fprintf(stderr, "%s\n", input.string().c_str());
    std::ifstream file(input, std::ios::binary);
    if (!file) {
      std::fputs("cannot be read\n", stderr);
      return 1;
    }
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  }
  std::fprintf(stderr, "replayed %zu inputs\n", inputs.size());
  return inputs.empty() ? 1 : 0;
}
