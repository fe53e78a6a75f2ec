#include "support/files.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace vitrine::test {

TempFolder::TempFolder() {
  std::random_device random;
  do {
    const std::string name = "vitrine-test-" + std::to_string(random());
    path_ = (std::filesystem::temp_directory_path() / name).string();
  } while (!std::filesystem::create_directory(path_));
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::file(std::string_view name) const {
  return (std::filesystem::path(path_) / name).string();
}

std::string TempFolder::write(std::string_view name, std::string_view bytes) const {
  std::string path = file(name);
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

std::vector<std::string> TempFolder::names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_)) {
    names.push_back(entry.path().filename().string());
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string read_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string source_file(std::string_view relative) {
  return (std::filesystem::path(VITRINE_CHECKOUT) / relative).string();
}

std::optional<std::string> shared_file(std::string_view relative) {
  const auto path = std::filesystem::path(VITRINE_CHECKOUT).parent_path() / "shared" / relative;
  if (!std::filesystem::exists(path)) return std::nullopt;
  return path.string();
}

}  // namespace vitrine::test
