#ifndef _WIN32
#include <sys/stat.h>
#endif

#include <chrono>
#include <filesystem>
#include <thread>

#include "base/watch/file_watcher.hpp"
#include "engine/assets/sample_files.hpp"

namespace vitrine::assets {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

template <class Condition>
bool poll_until(Library& library, Condition holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!holds() && std::chrono::steady_clock::now() < deadline) {
    if (!library.poll()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return holds();
}

TEST_F(Assets, BackgroundLoadShowsOnlyWhenPolled) {
  write_pixel("a.png", {9, 8, 7, 255});
  Library background(options(true, false));
  const Asset<Image>& image = background.image("a.png");
  EXPECT_EQ(image.state, State::loading);
  EXPECT_EQ(image.value->pixels.at(3), 0);
  EXPECT_EQ(background.loading(), 1U);
  EXPECT_TRUE(background.finish());
  EXPECT_THAT(image.value->pixels, ElementsAre(9, 8, 7, 255));
  EXPECT_EQ(background.loading(), 0U);
  EXPECT_EQ(&background.image("a.png"), &image);
  EXPECT_FALSE(background.poll());
}

TEST_F(Assets, MissingFileGivesAPlaceholderAndOneMessage) {
  for (int time = 0; time < 2; ++time) {
    const Asset<Model>& model = library.model("ship.glb");
    EXPECT_EQ(model.state, State::failed);
    EXPECT_EQ(model.value->indices.size(), 36U);
  }
  EXPECT_THAT(failures, ElementsAre(HasSubstr("ship.glb: cannot read: No such file")));
}

#ifndef _WIN32
TEST_F(Assets, APipeIsNotRead) {
  ASSERT_EQ(mkfifo(folder.file("a.png").c_str(), 0600), 0);
  EXPECT_THAT(library.image("a.png").problem, HasSubstr("not an ordinary file"));
}
#endif

TEST_F(Assets, FollowsAFileThatAppearsBreaksAndIsMended) {
  Library watching(options(false, true));
  const Asset<Image>& image = watching.image("a.png");
  ASSERT_EQ(image.state, State::failed);
  write_pixel("a.png", {1, 1, 1, 255});
  ASSERT_TRUE(poll_until(watching, [&] { return image.state == State::ready; }));
  folder.write("a.png", "junk");
  ASSERT_TRUE(poll_until(watching, [&] { return image.state == State::failed; }));
  write_pixel("a.png", {2, 2, 2, 255});
  ASSERT_TRUE(poll_until(watching, [&] { return image.value->pixels.at(0) == 2; }));
  EXPECT_THAT(notes, ElementsAre("Reloaded a.png", "Reloaded a.png"));
}

TEST_F(Assets, ModelFollowsItsMaterialFile) {
  folder.write("a.mtl", "newmtl wall\nKd 1 0 0\n");
  folder.write("a.obj", std::string("mtllib a.mtl\nusemtl wall\n") + triangle_obj);
  Library watching(options(false, true));
  const Asset<Model>& model = watching.model("a.obj");
  folder.write("a.mtl", "newmtl wall\nKd 0.25 0 0\n");
  EXPECT_TRUE(poll_until(watching, [&] { return model.value->parts.at(0).color[0] == 0.25F; }));
}

TEST_F(Assets, WatcherWaitsUntilAFileHasSettled) {
  watch::FileWatcher watcher;
  const std::string old_file = folder.write("old.lua", "1");
  watcher.watch_folder(folder.path(), {".lua"});
  const std::string new_file = folder.write("new é.lua", "1");
  folder.write(".hidden.lua", "1");
  folder.write("other.txt", "1");
  EXPECT_THAT(watcher.changes(), IsEmpty());
  folder.write("new é.lua", "12");
  std::filesystem::remove(old_file);
  EXPECT_THAT(watcher.changes(), IsEmpty());
  EXPECT_THAT(watcher.changes(), ElementsAre(new_file, old_file));
  EXPECT_THAT(watcher.changes(), IsEmpty());
}

}  // namespace
}  // namespace vitrine::assets
