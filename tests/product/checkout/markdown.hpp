#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

// As much of Markdown as checking the manual needs.
namespace vitrine::markdown {

// A piece of a page, with the line that it starts on.
struct Passage {
  int line = 0;
  std::string text;
};

struct Page {
  std::vector<Passage> cpp_blocks;
  std::vector<Passage> link_targets;
  std::set<std::string> anchors;  // Of the headings, as GitHub makes them.
};

[[nodiscard]] Page parse(const std::string& text);

// Whether the lines of `excerpt` follow each other in `source`, indentation aside.
[[nodiscard]] bool is_excerpt(const std::string& excerpt, const std::string& source);

}  // namespace vitrine::markdown
