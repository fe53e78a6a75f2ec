#include "project/document/document.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "base/text/numbers.hpp"
#include "project/document/body.hpp"
#include "project/document/prefabs.hpp"
#include "support/child_process.hpp"
#include "support/files.hpp"

namespace vitrine::document {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string sample_scene() {
  return test::read_file(
      test::source_file("tests/project/document/samples/scenes/version-1.scene"));
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string tidied(const std::string& text) {
  const Result<Document> document = parse(text, "a.scene");
  return document ? to_text(*document) : document.error().message;
}

std::string mistake_in(const std::string& lines) { return tidied("vitrine scene 1\n" + lines); }

TEST(Document, VersionOneIsWrittenBackByteForByte) {
  EXPECT_EQ(tidied(sample_scene()), sample_scene());
  const Document document = *parse(sample_scene(), "a.scene");
  EXPECT_EQ(document.find("boss")->name, "Grôk");
  EXPECT_EQ(document.find("flag")->parent, "ship");
}

TEST(Document, LoadsTheSameHoweverItWasSaved) {
  const std::string text = sample_scene();
  for (const std::string& variant :
       {"\xEF\xBB\xBF" + text, replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
        replaced(text, "\n", "\r\r\n"), replaced(text, "\n", " \t\n\n"), replaced(text, "  ", "\t"),
        replaced(text, "  ", ""), replaced(text, "  ", "\xC2\xA0"), replaced(text, " = ", "="),
        replaced(text, "\"Ship\"", "'Ship'"), replaced(text, "-0.1)", "\n -0.1,\n)"),
        replaced(text, "it.", {"it.\0", 4}), text.substr(0, text.size() - 1)}) {
    EXPECT_EQ(tidied(variant), text) << variant;
  }
}

TEST(Document, Utf16IsReadOrElseItsBrokenLineIsNamed) {
  const auto bytes_of = [](std::u16string_view units) {
    return std::string(reinterpret_cast<const char*>(units.data()), 2 * units.size());
  };
  const std::string whole = bytes_of(u"\uFEFFvitrine scene 1\r\nobject a \"Grôk\"\r\n");
  EXPECT_EQ(tidied(whole), mistake_in("object a \"Grôk\""));
  EXPECT_THAT(tidied(whole + bytes_of(u"\xDE00")),
              HasSubstr("a.scene: line 3 is not valid UTF-16"));
}

TEST(Document, OrderOfLinesDoesNotMatterAndCommentsFollowTheirLines) {
  EXPECT_EQ(mistake_in("object b\nZ\ny=1 # why\nx=2\nparent a\nA\nobject \"A\"\n# end"),
            "vitrine scene 1\n\nobject a \"A\"\n  order 2\n\nobject b \"b\"\n  parent a\n"
            "  order 1\n  A\n  Z\n    x = 2\n    # why\n    y = 1\n\n# end\n");
}

TEST(Document, ComponentsInAnyOrderKeepTheirFieldsAndLineNumbers) {
  const Document document =
      *parse("vitrine scene 1\nobject a\nZ\nx=1\ny=2\nL @b\nL @a\nremove Z\nA\nx=3", "a.scene");
  const Object& object = *document.find("a");
  EXPECT_EQ(object.body, "  remove Z\n  A\n    x = 3\n  L @a\n  L @b\n  Z\n    x = 1\n    y = 2\n");
  EXPECT_THAT(object.lines.scattered, ElementsAre(8, 9, 10, 7, 6, 3, 4, 5));
}

TEST(Document, OddTypeNamesAndLongListsSurvive) {
  std::string list = "[0";
  for (int i = 1; i < 40; ++i) list += ", " + std::to_string(i);
  const std::string text =
      mistake_in("object a\n`Many<a b>` @a\n`order`\nMap\ntiles = " + list + "]\nwidth = 3");
  EXPECT_THAT(text, HasSubstr("  `Many<a b>` @a\n  Map\n    tiles = [\n      0, 1, 2"));
  EXPECT_THAT(text, HasSubstr("15,\n      16, "));
  EXPECT_THAT(text, HasSubstr("39,\n    ]\n    width = 3\n  `order`\n"));
  EXPECT_EQ(tidied(text), text);
  for (const std::string name : {"`a:`", "`a\xC2\xA0z`", "`a–b`", "Café"})
    EXPECT_THAT(mistake_in("object a\n" + name), HasSubstr("  " + name + "\n"));
}

TEST(Document, AnUpperLayerReplacesTheFieldsThatItCovers) {
  std::vector<Component> components = decode(
      "  A\n    a.x = 1\n    ab = 2\n    b[0].y = 3\n    c = 4\n  L @a\n  L @b\n  M @a\n  M @b\n");
  overlay(components, decode("  remove L\n  remove M @a\n  A\n    a = 5\n    b = 6\n    c.x = 7\n"
                             "  L @c\n"));
  EXPECT_EQ(encode(components),
            "  A\n    a = 5\n    ab = 2\n    b = 6\n    c = 4\n    c.x = 7\n  L @c\n  M @b\n");
}

TEST(Document, AMistakeNamesFileLineAndField) {
  const std::pair<std::string, std::string> cases[] = {
      {"object a\nBody\nmass = 1,5", "a.scene:4: Body.mass: write a fraction with a point"},
      {"object a\nBody\nat = (1, 2\nmass = 3", "a.scene:4: Body.at: a comma or the closing )"},
      {"object a\nBody\nat = (1 2)", "a.scene:4: Body.at: expected a comma or ), but found 2)"},
      {"object a\nBody\nmass 3", "a.scene:4: Body.mass: expected = and a value"},
      {"object a\nBody\ntint = #ff0000", "a.scene:4: Body.tint: the value is missing"},
      {"object a\nBody\nname = \"x", "a.scene:4: Body.name: the closing \" is missing"},
      {"object a\nBody\nname = “x”", "use straight quotes"},
      {"object a\nBody\nname = \"\xE9\"", "a.scene:4: Body.name: this line is not UTF-8"},
      {"object a\nBody\nx = 1\n\nx = 2", "a.scene:6: Body.x is already on line 4"},
      {"object a\nBody\nArm\nBody", "a.scene:5: Body is already on line 3"},
      {"object a\nobject a", "a.scene:3: the id a is already used on line 2"},
      {"object a\nx = 1", "a.scene:3: the field x belongs to no component"},
      {"object a\nparent b", "a.scene:2: parent: there is no object with the id b"},
      {"object a\nparent a", "a is its own ancestor"},
      {"object c\nparent a\nobject a\nparent b\nobject b\nparent a", "is its own ancestor"},
      {"object a\npart a/b", "a.scene:3: there is no prefab instance with the id a"},
      {"object a\nB\nx = " + std::string(257, '['), "a.scene:4: B.x: brackets nest at most 256"},
      {"object a\nB\n" + std::string(1025, 'x') + " = 1", "a.scene:4: a path has at most 1,024"},
      {"object a\nprefab '" + std::string(1025, 'x') + "'", "prefab: a path has at most 1,024"},
      {"object a\n`B\\xE9`", "a.scene:3: this cannot be the name of a component"},
      {"object a\n<<<<<<< HEAD\nA\n=======\nB\n>>>>>>> x", "a.scene:3: a merge conflict"}};
  for (const auto& [lines, message] : cases) EXPECT_THAT(mistake_in(lines), HasSubstr(message));
  EXPECT_THAT(tidied("vitrine scene 2\n"), HasSubstr("open it with a newer Vitrine"));
  EXPECT_THAT(tidied(""), HasSubstr("a.scene:1: it is empty"));
  EXPECT_THAT(tidied("vitrine prefab 1\nobject a\nobject b"),
              HasSubstr(":3: a prefab has one root"));
}

TEST(Document, DamagedTextIsRefusedOrReadsBackStably) {
  std::mt19937 random(1);
  const std::string text = sample_scene();
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string damaged = text;
    for (int hit = 0; hit < 2; ++hit) {
      damaged[random() % text.size()] =
          random() % 2 != 0 ? text[random() % text.size()] : static_cast<char>(random());
    }
    const Result<Document> document = parse(damaged, "a.scene");
    if (!document) continue;
    ++accepted;
    const std::string saved = to_text(*document);
    ASSERT_EQ(tidied(saved), saved) << damaged;
  }
  EXPECT_GT(accepted, 300);
}

TEST(Document, NumbersAreShortAndExact) {
  EXPECT_EQ(number_text(0.1F), "0.1");
  EXPECT_EQ(number_text(100000.0F), "100000");
  EXPECT_EQ(number_text(-0.0), "-0.0");
  EXPECT_EQ(number_text(-INFINITY), "-inf");
  EXPECT_EQ(number_text(-NAN), "nan");
  std::mt19937_64 random(2);
  for (int i = 0; i < 10000; ++i) {
    const auto number = std::bit_cast<double>(random());
    const double read = text::parse_number(number_text(number)).value().to_double();
    ASSERT_TRUE(read == number || std::isnan(number)) << number;
  }
}

TEST(Document, GitMergesTheWorkOfTwoPeople) {
  std::mt19937_64 random(3);
  const auto add = [&](Document& document, const ObjectId& parent) {
    const ObjectId id = random_id(document, random);
    document.put({.id = id,
                  .name = "Crate",
                  .parent = parent,
                  .order = static_cast<double>(document.objects.size()),
                  .body = "  Health\n    hp = 3\n  Place\n    at = (1, 2, 3)\n"});
    return ObjectId(id);
  };
  Document base;
  std::vector<ObjectId> ids;
  for (int i = 0; i < 60; ++i) ids.push_back(add(base, ""));

  Document ours = base;
  Document theirs = base;
  Document both = base;
  for (Document* document : {&ours, &both}) {
    document->objects[ids[0]].parent = ids[1];
    document->objects[ids[2]].body = replaced(base.find(ids[2])->body, "hp = 3", "hp = 4");
    document->objects.erase(ids[3]);
  }
  for (Document* document : {&theirs, &both}) {
    for (const ObjectId& id : {ids[0], ids[2]})
      document->objects[id].body = replaced(document->find(id)->body, "(1, 2", "(9, 2");
  }
  both.put(*ours.find(add(ours, ids[5])));
  both.put(*theirs.find(add(theirs, ids[5])));

  const test::TempFolder folder;
  test::ChildProcess git({"/usr/bin/env", "git", "merge-file", folder.write("ours", to_text(ours)),
                          folder.write("base", to_text(base)),
                          folder.write("theirs", to_text(theirs))});
  ASSERT_EQ(git.wait(), 0);
  EXPECT_EQ(test::read_file(folder.file("ours")), to_text(both));
}

std::vector<std::string> expanded(const test::TempFolder& folder, const std::string& lines) {
  PrefabLibrary prefabs(folder.path());
  const Document document = *parse("vitrine scene 1\n" + lines, "a.scene");
  std::vector<Problem> problems;
  std::vector<std::string> result;
  for (const Node& node : expand(document, prefabs, problems))
    result.push_back(node.id + "<" + node.parent);
  for (const Problem& problem : problems) result.push_back(problem.message);
  return result;
}

TEST(Prefabs, NestAndLosePartsAndGainChildren) {
  const test::TempFolder folder;
  folder.write("gun.prefab",
               "vitrine prefab 1\nobject g\nobject tip\nparent g\nobject f\nparent tip");
  folder.write("tank.prefab",
               "vitrine prefab 1\nobject t\nobject gun\nparent t\nprefab 'gun.prefab'");
  EXPECT_THAT(expanded(folder, "object a\nprefab 'tank.prefab'\nobject b\nparent a/gun\norder 0"),
              ElementsAre("a<", "a/gun<a", "b<a/gun", "a/gun/tip<a/gun", "a/gun/f<a/gun/tip"));
  EXPECT_THAT(expanded(folder, "object a\nprefab 'tank.prefab'\npart a/gun/tip\nremoved\npart a/x"),
              ElementsAre("a<", "a/gun<a", "a.scene:6: the prefab has no part a/x to override"));
}

TEST(Prefabs, NestingAndGrowthHaveLimits) {
  const test::TempFolder folder;
  const auto write = [&](const std::string& name, const std::string& inner, int count) {
    std::string text = "vitrine prefab 1\nobject r\n";
    for (int i = 0; i < count; ++i) text += "object 'x'\nparent r\n" + inner + "\n";
    folder.write(name + ".prefab", text);
  };
  for (int depth = 0; depth < 20; ++depth)
    write(std::to_string(depth), "prefab '" + std::to_string(depth + 1) + ".prefab'", 1);
  EXPECT_THAT(expanded(folder, "object x\nprefab '0.prefab'").back(), HasSubstr("at most 16 deep"));
  write("row", "", 510);
  write("field", "prefab 'row.prefab'", 510);
  EXPECT_THAT(expanded(folder, "object x\nprefab 'field.prefab'").back(),
              HasSubstr("over 250,000 objects"));

  write("field", "prefab 'row.prefab'", 400);
  const auto instances = [](const std::string& name, int count) {
    std::string lines;
    for (int i = 0; i < count; ++i) lines += "object 'x'\nprefab '" + name + ".prefab'\n";
    return lines;
  };
  const std::vector<std::string> crowd = expanded(folder, instances("field", 20));
  EXPECT_EQ(crowd.size(), 21U) << "none of them is expanded";
  EXPECT_THAT(crowd.back(), HasSubstr("over 4,000,000 objects"));
  write("book", "Page\ntext = '" + std::string(1'000'000, 'a') + "'", 1);
  EXPECT_THAT(expanded(folder, instances("book", 4001)).back(), HasSubstr("over 4.0 GB of text"));
}

TEST(Prefabs, TheLimitOfNestingDoesNotDependOnWhichIsReadFirst) {
  for (const std::vector<int>& order : {std::vector{17, 16, 8}, std::vector{8, 16, 17}}) {
    PrefabLibrary prefabs;
    prefabs.set_text("1", "vitrine prefab 1\nobject r");
    for (int depth = 2; depth <= 17; ++depth) {
      prefabs.set_text(std::to_string(depth),
                       "vitrine prefab 1\nobject r\nprefab '" + std::to_string(depth - 1) + "'");
    }
    for (const int depth : order)
      EXPECT_EQ(static_cast<bool>(prefabs.get(std::to_string(depth))), depth <= 16) << depth;
  }
}

TEST(Prefabs, CyclesAndPathsOutsideTheProjectAreRefused) {
  const test::TempFolder folder;
  folder.write("a.prefab", "vitrine prefab 1\nobject a\nprefab 'b.prefab'");
  folder.write("b.prefab", "vitrine prefab 1\nobject b\nprefab 'a.prefab'");
  EXPECT_THAT(expanded(folder, "object x\nprefab 'a.prefab'").back(),
              HasSubstr("cannot contain itself: a.prefab > b.prefab > a.prefab"));
  EXPECT_THAT(expanded(folder, "object x\nprefab '../a.prefab'").back(),
              HasSubstr("not a path within the project"));
  EXPECT_THAT(expanded(folder, "object x\nprefab 'c.prefab'").back(),
              HasSubstr("a.scene:2: prefab: " + folder.file("c.prefab")));
}

}  // namespace
}  // namespace vitrine::document
