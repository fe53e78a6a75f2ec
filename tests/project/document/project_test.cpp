#include "project/document/project.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/files.hpp"

namespace vitrine::document {
namespace {

std::string project_mistake(const std::string& lines) {
  return parse_project("vitrine project 1\n" + lines, "p").error().message;
}

TEST(Project, VersionOneIsReadAndWrittenBack) {
  const std::string samples = test::source_file("tests/project/document/samples");
  const Project project = *read_project(samples);
  EXPECT_EQ(project,
            (Project{.name = "Café Raid",
                     .version = "0.3",
                     .start_scene = "scenes/version-1.scene",
                     .steps_per_second = 120,
                     .window = {.width = 960, .height = 540, .vsync = false},
                     .actions = {{"fire", {"mouse:left"}}, {"jump", {"key:Space", "pad:a"}}}}));
  const test::TempFolder folder;
  ASSERT_TRUE(write_project(project, folder.file("mön jeu")));
  EXPECT_EQ(test::read_file(folder.file("mön jeu/project.vitrine")),
            test::read_file(samples + "/project.vitrine"));
}

TEST(Project, SettingsMayComeInAnyOrder) {
  const Project project = *parse_project(
      "vitrine project 1\r\nactions\r\nname = 'key:N'\r\nname = 'A'\r\nwindow\r\nwidth = "
      "9\r\nversion = '2'",
      "p");
  EXPECT_EQ(
      project,
      (Project{
          .name = "A", .version = "2", .window = {.width = 9}, .actions = {{"name", {"key:N"}}}}));
}

TEST(Project, AMistakeNamesLineAndSetting) {
  EXPECT_EQ(project_mistake("window\nwidht = 3"),
            "p:3: window.widht: there is no such setting; did you mean width?");
  EXPECT_EQ(project_mistake("window\nwidth = 0"),
            "p:3: window.width: expected a number from 1 to 16384");
  EXPECT_EQ(project_mistake("name = Raid"), "p:2: name: expected text in quotes, but found Raid");
  EXPECT_EQ(project_mistake("name = 'a'\nname = 'b'"),
            "p:3: name: it is already on line 2; keep one");
  for (const char* line : {"actions = [{name = 'a b'}]", "actions. = 'key:A'", ".actions = []"})
    EXPECT_FALSE(parse_project(std::string("vitrine project 1\n") + line, "p")) << line;
  EXPECT_THAT(read_project(test::TempFolder().path()).error().message,
              testing::HasSubstr("it is not a project"));
}

}  // namespace
}  // namespace vitrine::document
