#include "engine/render/canvas/stage.hpp"

#include <map>

namespace vitrine::canvas {
namespace {

class Widgets : public Stage {
 protected:
  template <class... Ts>
  Entity child_of(Entity parent, Ts... components) {
    const Entity child = world.spawn(components...);
    world.set_parent(child, parent);
    return child;
  }

  // Left, top, width and height of its first quad.
  Vec4 box_of(Entity entity) {
    for (const Quad& quad : drawn()) {
      if (quad.entity != entity || (quad.style & 255) != 3 || quad.texels[2] != 0) continue;
      const Vec2 size{quad.across.x, quad.down.y};
      return {Vec2{quad.center} - size * 0.5F, size};
    }
    return Vec4{-1};
  }

  Entity pause_menu() {
    const Entity menu = world.spawn(Menu{}, Panel{}, Layout{.padding = 24});
    world.set_parent(world.spawn(Label{.text = "Paused", .size = 40}), menu);
    world.set_parent(world.spawn(Button{.action = "resume"}, Label{"Resume"}), menu);
    world.set_parent(world.spawn(Button{.action = "save", .enabled = false}, Label{"Save"}), menu);
    world.set_parent(world.spawn(Button{"exit", "key:Q"}, Label{"Exit"}), menu);
    return menu;
  }

  // The actions of the buttons that it pressed.
  std::string tap(std::initializer_list<std::string_view> controls) {
    std::string actions;
    for (const std::string_view control : controls) {
      for (const float value : {1.0F, 0.0F}) {
        EXPECT_TRUE(world.resource<Input>().inject(control, value));
        run_frame();
      }
    }
    for (const ButtonPressed& press : presses_) actions += press.action;
    return actions;
  }

  void point_at(Entity entity) {
    const Vec4 box = box_of(entity);
    world.resource<Input>().inject_mouse({box.x + 3, box.y + 3});
    run_frame();
  }

 private:
  EventReader<ButtonPressed> presses_ = world.reader<ButtonPressed>();
};

TEST_F(Widgets, KeepToTheirAnchorsAndScaleWithTheScreen) {
  const Entity corner = world.spawn(Panel{}, Widget{Anchor::bottom_right, {-10, -20}, {100, 50}});
  const Entity inner = child_of(corner, Bar{}, Widget{Anchor::top, {0, 5}, {40, 10}});
  EXPECT_EQ(box_of(corner), Vec4(1170, 650, 100, 50));
  EXPECT_EQ(box_of(inner), Vec4(1200, 655, 40, 10));
  world.set_resource(Screen{.width = 3440, .height = 1440});
  EXPECT_EQ(box_of(corner), Vec4(3220, 1300, 200, 100));
  world.resource<Interface>().design_size = {0, 0};
  EXPECT_EQ(box_of(corner), Vec4(3330, 1370, 100, 50));
}

TEST_F(Widgets, ALayoutFitsItsChildrenAndSkipsHiddenOnes) {
  const Entity column =
      world.spawn(Panel{}, Layout{.gap = 10, .padding = 5}, Widget{Anchor::top_left});
  const Entity last = child_of(column, Panel{}, Widget{Anchor::right, {}, {20, 20}, 1});
  const Entity hidden = child_of(column, Panel{}, Widget{.size = {500, 500}}, Hidden{});
  const Entity below_hidden = child_of(hidden, Bar{});
  const Entity first = child_of(column, Panel{}, Widget{.size = {100, 30}});
  EXPECT_EQ(box_of(column), Vec4(0, 0, 110, 70));
  EXPECT_EQ(box_of(first), Vec4(5, 5, 100, 30));
  EXPECT_EQ(box_of(last), Vec4(85, 45, 20, 20));
  EXPECT_EQ(box_of(below_hidden), Vec4(-1));
}

TEST_F(Widgets, AFillerTakesWhatIsLeftOfARow) {
  const Entity row = world.spawn(Layout{Flow::row, 10}, Widget{Anchor::top_left, {}, {300, 40}});
  const Entity filler = child_of(row, Panel{}, Widget{Anchor::fill});
  const Entity end = child_of(row, Panel{}, Widget{.size = {50, 20}});
  EXPECT_EQ(box_of(filler), Vec4(0, 0, 240, 40));
  EXPECT_EQ(box_of(end), Vec4(250, 10, 50, 20));
}

TEST_F(Widgets, ALabelWrapsWithinItsParent) {
  const Entity card = world.spawn(Panel{}, Layout{}, Widget{.size = {150, 0}});
  child_of(card, Label{"A sentence that is far too long for one line"});
  const Vec4 box = box_of(card);
  EXPECT_GT(box.w, 24 * 3);
  for (const Quad& quad : drawn()) EXPECT_LT(std::abs(quad.center.x - 640), 75);
}

TEST_F(Widgets, ABarIsFilledByItsValue) {
  const Entity bar = world.spawn(Bar{.value = 0.25F}, Widget{.size = {104, 20}});
  EXPECT_EQ(drawn().at(1).across.x, 25);
  world.get<Bar>(bar).value = 9;
  EXPECT_EQ(drawn().at(1).across.x, 100);
  world.get<Bar>(bar).value = NAN;
  EXPECT_EQ(drawn().size(), 1U);
}

TEST_F(Widgets, KeysAndPadsMoveTheFocusPastDisabledButtonsAndRound) {
  pause_menu();
  EXPECT_EQ(prepare().screen.size(), 1U);
  EXPECT_EQ(tap({"key:Enter"}), "resume");
  EXPECT_EQ(tap({"key:Down", "key:Space"}), "exit");
  EXPECT_EQ(tap({"pad:down", "pad:a"}), "resume");
  EXPECT_EQ(tap({"key:Left", "key:Enter"}), "resume");
  EXPECT_EQ(tap({"key:Tab", "key:Enter"}), "exit");
  EXPECT_EQ(tap({"key:Up", "key:Q"}), "exit");
}

TEST_F(Widgets, AProjectMayRebindTheMenus) {
  pause_menu();
  ASSERT_TRUE(world.resource<Input>().bind("menu_accept", {"key:X"}));
  EXPECT_EQ(tap({"key:Enter"}), "");
  EXPECT_EQ(tap({"key:X"}), "resume");
}

TEST_F(Widgets, TheMouseWorksAtAnyScaleButNotBehindAMenu) {
  world.set_resource(Screen{.width = 640, .height = 360});
  const Entity hud = world.spawn(Button{"hud"}, Label{"Map"}, Widget{Anchor::top_right});
  EXPECT_EQ(tap({"key:Enter", "mouse:left"}), "");
  point_at(hud);
  EXPECT_EQ(world.resource<Interface>().hovered, hud);
  EXPECT_EQ(tap({"mouse:left"}), "hud");

  const Entity menu = pause_menu();
  EXPECT_EQ(tap({"mouse:left"}), "");
  const Entity extra = child_of(menu, Button{"extra"}, Label{"Extra"});
  point_at(extra);
  EXPECT_EQ(world.get<Menu>(menu).focus, extra);
  EXPECT_EQ(tap({"mouse:left"}), "extra");
  world.set(menu, Hidden{});
  EXPECT_EQ(tap({"mouse:left", "key:Enter", "key:Q"}), "");
}

TEST_F(Widgets, AButtonIsPressedForOneFrameEvenIfItsMenuCloses) {
  const Entity menu = world.spawn(Menu{});
  const Entity button = child_of(menu, Button{});
  ASSERT_TRUE(world.resource<Input>().inject("key:Enter", 1));
  run_frame();
  EXPECT_TRUE(world.get<Button>(button).pressed);
  world.set(menu, Hidden{});
  run_frame();
  EXPECT_FALSE(world.get<Button>(button).pressed);
}

class Presses : public Widgets {
 protected:
  Presses() {
    for (const char* phase : {"pre_update", "fixed_update", "update"}) {
      schedule.add(phase, [this, phase](const Button& button) { seen[phase] += button.pressed; })
          .in(phase);
    }
  }

  void frame_with_space(bool down, double delta) {
    EXPECT_TRUE(world.resource<Input>().inject("key:Space", down ? 1.0F : 0.0F));
    run_frame(delta);
  }

  Entity target = world.spawn(Button{.shortcut = "key:Space"});
  std::map<std::string, int> seen;
};

TEST_F(Presses, EachIsSeenInOneFrameAndOneStepAtAnyFrameRate) {
  for (const double rate : {240.0, 144.0, 60.0, 25.0, 10.0}) {
    seen.clear();
    for (int frame = 0; frame < 140; ++frame) frame_with_space(frame % 7 == 0, 1 / rate);
    for (const char* phase : {"pre_update", "fixed_update", "update"}) {
      EXPECT_EQ(seen[phase], 20) << phase << " at " << rate;
    }
  }
}

TEST_F(Presses, StepsDoNotSeeOneThatWasMadeInAPause) {
  frame_with_space(true, 0);
  frame_with_space(false, 0.1);
  EXPECT_EQ(seen["update"], 1);
  EXPECT_EQ(seen["fixed_update"], 0);
}

TEST_F(Presses, OneThatAwaitsItsStepIsSavedAndRewound) {
  const Result<Snapshot> before = world.save();
  frame_with_space(true, 0.001);
  const Result<Snapshot> waiting = world.save();
  ASSERT_TRUE(before && waiting);
  ASSERT_TRUE(world.restore(*before));
  frame_with_space(false, 0.1);
  EXPECT_EQ(seen["fixed_update"], 0);
  ASSERT_TRUE(world.restore(*waiting));
  frame_with_space(false, 0.1);
  EXPECT_EQ(seen["fixed_update"], 1);
}

TEST_F(Presses, AButtonMayGoBeforeItsStep) {
  frame_with_space(true, 0.001);
  world.destroy(target);
  world.spawn(Button{});
  frame_with_space(false, 0.1);
  EXPECT_EQ(seen["fixed_update"], 0);
}

}  // namespace
}  // namespace vitrine::canvas
