#include "product/checkout/markdown.hpp"

#include <cctype>
#include <sstream>

namespace vitrine::markdown {
namespace {

std::string trimmed(const std::string& line) {
  const std::size_t first = line.find_first_not_of(" \t\r");
  if (first == std::string::npos) return {};
  return line.substr(first, line.find_last_not_of(" \t\r") + 1 - first);
}

std::string without_indentation(const std::string& text) {
  std::istringstream lines(text);
  std::string result = "\n";
  for (std::string line; std::getline(lines, line);) result += trimmed(line) + '\n';
  return result;
}

std::string anchor_of(const std::string& heading) {
  std::string anchor;
  for (const unsigned char c : trimmed(heading.substr(heading.find(' ') + 1))) {
    if (c == ' ') anchor += '-';
    if (std::isalnum(c) || c == '-' || c == '_') anchor += static_cast<char>(std::tolower(c));
  }
  return anchor;
}

void find_links(std::string_view line, int number, std::vector<Passage>& targets) {
  bool in_code = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '`') in_code = !in_code;
    if (in_code) continue;
    for (const std::string_view opening : {"](", "src=\"", "href=\""}) {
      if (!line.substr(at).starts_with(opening)) continue;
      const std::string_view rest = line.substr(at + opening.size());
      targets.push_back({number, std::string(rest.substr(0, rest.find_first_of(")\" ")))});
    }
  }
}

}  // namespace

Page parse(const std::string& text) {
  enum class Inside { prose, cpp_block, other_block } inside = Inside::prose;
  Page page;
  std::istringstream lines(text);
  int number = 0;
  for (std::string raw; std::getline(lines, raw);) {
    ++number;
    const std::string line = trimmed(raw);
    if (inside != Inside::prose) {
      if (line == "```") inside = Inside::prose;
      if (inside == Inside::cpp_block) page.cpp_blocks.back().text += raw + '\n';
    } else if (line == "```cpp" || line == "```c++") {
      inside = Inside::cpp_block;
      page.cpp_blocks.push_back({number, {}});
    } else if (line.starts_with("```")) {
      inside = Inside::other_block;
    } else {
      if (line.starts_with('#')) page.anchors.insert(anchor_of(line));
      find_links(line, number, page.link_targets);
    }
  }
  return page;
}

bool is_excerpt(const std::string& excerpt, const std::string& source) {
  return without_indentation(source).find(without_indentation(excerpt)) != std::string::npos;
}

}  // namespace vitrine::markdown
