// Holds the README and the manual to the code: what they show compiles, and their links lead
// somewhere.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>

#include "product/checkout/markdown.hpp"

namespace vitrine::markdown {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::FieldsAre;

const fs::path checkout = VITRINE_CHECKOUT;

std::string contents_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

std::vector<fs::path> files_under(std::initializer_list<const char*> folders,
                                  const std::set<fs::path>& extensions) {
  std::vector<fs::path> files;
  for (const char* folder : folders) {
    if (!fs::exists(checkout / folder)) continue;
    for (const auto& entry : fs::recursive_directory_iterator(checkout / folder)) {
      if (extensions.contains(entry.path().extension())) files.push_back(entry.path());
    }
  }
  return files;
}

std::vector<fs::path> manual_pages() {
  std::vector<fs::path> pages = files_under({"docs"}, {".md"});
  for (const char* page : {"README.md", "CONTRIBUTING.md", "SECURITY.md"}) {
    pages.push_back(checkout / page);
  }
  return pages;
}

bool resolves(const std::string& target, const fs::path& page) {
  const std::size_t hash = target.find('#');
  const fs::path file = hash == 0 ? page : page.parent_path() / target.substr(0, hash);
  if (!fs::exists(file)) return false;
  if (hash == std::string::npos || file.extension() != ".md") return true;
  return parse(contents_of(file)).anchors.contains(target.substr(hash + 1));
}

TEST(Manual, EveryCppBlockIsAnExcerptOfAnExampleOrATest) {
  std::vector<std::string> sources;
  for (const fs::path& file :
       files_under({"examples", "templates", "tests"}, {".cpp", ".hpp", ".h"})) {
    sources.push_back(contents_of(file));
  }
  for (const fs::path& page : manual_pages()) {
    for (const Passage& block : parse(contents_of(page)).cpp_blocks) {
      const auto holds_block = [&](const std::string& text) {
        return is_excerpt(block.text, text);
      };
      EXPECT_TRUE(std::any_of(sources.begin(), sources.end(), holds_block))
          << page.string() << ':' << block.line
          << ": no file under examples/, templates/ or tests/ holds\n"
          << block.text;
    }
  }
}

TEST(Manual, EveryRelativeLinkResolves) {
  for (const fs::path& page : manual_pages()) {
    for (const Passage& link : parse(contents_of(page)).link_targets) {
      if (link.text.find(':') != std::string::npos) continue;
      EXPECT_TRUE(resolves(link.text, page))
          << page.string() << ':' << link.line << ": broken link to " << link.text;
    }
  }
}

TEST(Architecture, NamesOnlyPlacesThatExist) {
  const std::string text = contents_of(checkout / "docs/architecture.md");
  const std::regex place("`((?:base|game|console|engine|project|editor)/[a-z_/.]+)`");
  for (std::sregex_iterator found(text.begin(), text.end(), place), end; found != end; ++found) {
    const std::string name = (*found)[1];
    // The EnTT source is only public headers.
    EXPECT_TRUE(fs::exists(checkout / "src" / name) ||
                fs::exists(checkout / "include/vitrine" / name) || name == "game/sources/entt")
        << name;
  }
}

TEST(Architecture, OnlyThePlacesThatItNamesSwitchOverKinds) {
  std::vector<std::string> switching;
  for (const fs::path& file : files_under({"src", "include", "compat"}, {".cpp", ".hpp"})) {
    if (contents_of(file).find("case Kind::") != std::string::npos)
      switching.push_back(file.filename().string());
  }
  EXPECT_THAT(switching,
              testing::UnorderedElementsAre("kinds.hpp", "record_layouts.cpp", "validation.cpp"));
}

TEST(Markdown, FindsBlocksLinksAndAnchorsOutsideCode) {
  const Page page = parse(
      "## The `each` loop, tuned\n"
      "See [a](a.md#top), <img src=\"b.png\"> and `[](int x)`.\n"
      "```cpp\n"
      "run([](int y) {});\n"
      "```\n"
      "```sh\n"
      "# no heading\n"
      "```\n");
  EXPECT_THAT(page.anchors, ElementsAre("the-each-loop-tuned"));
  EXPECT_THAT(page.link_targets, ElementsAre(FieldsAre(2, "a.md#top"), FieldsAre(2, "b.png")));
  EXPECT_THAT(page.cpp_blocks, ElementsAre(FieldsAre(3, "run([](int y) {});\n")));
}

TEST(Markdown, AnExcerptIsWholeConsecutiveLines) {
  const std::string source = "void f() {\n  one();\n  two();\n  three();\n}\n";
  EXPECT_TRUE(is_excerpt("one();\ntwo();\n", source));
  EXPECT_FALSE(is_excerpt("one();\nthree();\n", source));
  EXPECT_FALSE(is_excerpt("ne();\n", source));
}

TEST(Markdown, ALinkNeedsItsFileAndItsHeading) {
  const fs::path page = checkout / "docs/building.md";
  EXPECT_TRUE(resolves("../LICENSE", page));
  EXPECT_TRUE(resolves("#presets", page));
  EXPECT_FALSE(resolves("no-such-page.md", page));
  EXPECT_FALSE(resolves("building.md#no-such-heading", page));
}

}  // namespace
}  // namespace vitrine::markdown
