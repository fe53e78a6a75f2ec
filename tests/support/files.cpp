#include "support/files.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace vitrine::test {
namespace {

// Paths are UTF-8, which Windows would take for the user's code page.
std::filesystem::path to_path(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

std::string to_text(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace

TempFolder::TempFolder() {
  std::random_device random;
  do {
    const std::string name = "vitrine-test-" + std::to_string(random());
    path_ = to_text(std::filesystem::temp_directory_path() / name);
  } while (!std::filesystem::create_directory(to_path(path_)));
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(to_path(path_), ignored);
}

std::string TempFolder::file(std::string_view name) const {
  return to_text(to_path(path_) / to_path(name));
}

std::string TempFolder::write(std::string_view name, std::string_view bytes) const {
  std::string path = file(name);
  std::ofstream(to_path(path), std::ios::binary) << bytes;
  return path;
}

std::vector<std::string> TempFolder::names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(to_path(path_))) {
    names.push_back(to_text(entry.path().filename()));
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string read_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(to_path(path), std::ios::binary).rdbuf();
  return bytes.str();
}

std::string source_file(std::string_view relative) {
  return to_text(to_path(VITRINE_CHECKOUT) / to_path(relative));
}

std::optional<std::string> shared_file(std::string_view relative) {
  const auto path = to_path(VITRINE_CHECKOUT).parent_path() / "shared" / to_path(relative);
  if (!std::filesystem::exists(path)) return std::nullopt;
  return to_text(path);
}

}  // namespace vitrine::test
