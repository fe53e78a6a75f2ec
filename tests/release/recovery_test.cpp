// The editor's copies have no public reader, so this test may follow the code. Its sample is
// frozen.
#include <gmock/gmock.h>

#include <filesystem>

#include "editor/model/scene_file.hpp"
#include "support/files.hpp"

namespace vitrine::editing {
namespace {

class Recovery : public testing::Test {
 protected:
  Recovery() {
    std::filesystem::copy(test::source_file("tests/release/1.0/project"), folder.path(),
                          std::filesystem::copy_options::recursive);
    std::filesystem::create_directories(folder.file(".vitrine/recovery"));
  }

  void leave_copy(const std::string& text) const {
    folder.write(".vitrine/recovery/" + name, text);
  }

  const std::string name = "main.scene.73336561.1.unsaved";
  const std::string sample = test::read_file(test::source_file("tests/release/1.0/files/" + name));
  const test::TempFolder folder;
};

TEST_F(Recovery, FindsAndReadsWhatAnEditorOfRelease1Left) {
  leave_copy(sample);
  EXPECT_EQ(scene_to_recover(folder.path()), "scenes/main.scene");
  SceneFile file(folder.path(), "scenes/main.scene");
  const Result<document::Document> edits = file.read_recovery();
  ASSERT_TRUE(edits) << edits.error().message;
  EXPECT_EQ(to_text(*edits), sample.substr(sample.find('\n') + 1));
  EXPECT_FALSE(file.changed_on_disk());
}

TEST_F(Recovery, RefusesANewerCopyAndKeepsIt) {
  std::string newer = sample;
  leave_copy(newer.replace(newer.find("scene 1"), 7, "scene 999"));
  SceneFile file(folder.path(), "scenes/main.scene");
  EXPECT_THAT(file.read_recovery().error().message, testing::HasSubstr("newer Vitrine"));
  EXPECT_EQ(test::read_file(folder.file(".vitrine/recovery/" + name)), newer);
}

}  // namespace
}  // namespace vitrine::editing
