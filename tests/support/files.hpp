#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::test {

// A new, empty folder that is removed with all it holds.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string file(std::string_view name) const;
  // Returns the new file's path.
  std::string write(std::string_view name, std::string_view bytes) const;
  [[nodiscard]] std::vector<std::string> names() const;  // sorted

 private:
  std::string path_;
};

// Empty if the file cannot be read.
[[nodiscard]] std::string read_file(const std::string& path);

// A file of the checkout, such as "tests/console/formats/samples/version-1.json".
[[nodiscard]] std::string source_file(std::string_view relative);
// A file under ../shared, beside the checkout. Skip the test if there is none.
[[nodiscard]] std::optional<std::string> shared_file(std::string_view relative);

}  // namespace vitrine::test
