#include <gtest/gtest.h>

#include <random>

#include "editor/ui/scene_view/editor_camera.hpp"
#include "editor/ui/scene_view/gizmo.hpp"

namespace vitrine::editor {
namespace {

const Vec2 view_size{800, 600};
const Mat4 no_parent{1};

template <class V>
testing::AssertionResult close(V a, V b, float slack = 2e-3F) {
  if (glm::distance(a, b) <= slack) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "they are " << glm::distance(a, b) << " apart";
}

Vec2 pixel_of(const Viewpoint& view, Vec3 point) { return view.to_screen(point).value_or(Vec2{0}); }

std::optional<Vec2> grip_of(const Gizmo& gizmo, Handle handle) {
  for (const HandleShape& shape : gizmo.shapes()) {
    if (shape.handle == handle) return shape.grip;
  }
  return std::nullopt;
}

Viewpoint from_side(Side side) {
  EditorCamera camera;
  camera.look_from(side);
  return camera.viewpoint(view_size);
}

// Takes the handle at one place in the world, and pulls it to another.
GizmoDrag pull(const Gizmo& gizmo, Handle handle, Vec3 from, Vec3 to,
               const std::optional<SnapSteps>& snap = {}) {
  GizmoDrag drag(gizmo, handle, pixel_of(gizmo.view, from));
  drag.move_to(pixel_of(gizmo.view, to), snap);
  return drag;
}

TEST(EditorCamera, EachSideStandsOnItsAxisAndOrbitingBringsPerspectiveBack) {
  for (int side = 0; side < 6; ++side) {
    EditorCamera camera;
    camera.look_from(static_cast<Side>(side));
    Vec3 expected{0};
    expected[side % 3] = side < 3 ? camera.distance : -camera.distance;
    EXPECT_TRUE(close(camera.position(), expected));
    EXPECT_EQ(camera.grid_normal(), side % 3);
    camera.orbit({10, 10});
    EXPECT_FALSE(camera.orthographic);
  }
}

TEST(EditorCamera, TheSceneFollowsThePointerInBothProjections) {
  for (const bool orthographic : {false, true}) {
    EditorCamera camera{.orthographic = orthographic};
    const Vec3 point = camera.rotation() * Vec3{2, 1, 0};
    const Vec2 pixel = pixel_of(camera.viewpoint(view_size), point);
    camera.zoom(3, pixel, view_size);
    EXPECT_LT(camera.distance, 8);
    EXPECT_TRUE(close(pixel_of(camera.viewpoint(view_size), point), pixel, 0.1F));
    camera.pan({40, -25}, view_size);
    EXPECT_TRUE(close(pixel_of(camera.viewpoint(view_size), point), pixel + Vec2{40, -25}, 0.1F));
    const Vec3 eye = camera.position();
    camera.look_around({50, 20});
    EXPECT_TRUE(close(camera.position(), eye));
  }
}

TEST(EditorCamera, FramingShowsTheWholeBoxInATallView) {
  const Box box{{100, 0, -3}, {130, 2, 9}};
  for (const bool orthographic : {false, true}) {
    EditorCamera camera{.orthographic = orthographic};
    camera.frame(box, {300, 900});
    float widest = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3 at = glm::mix(box.min, box.max, glm::bvec3{corner & 1, corner & 2, corner & 4});
      widest = std::max(widest, std::abs(pixel_of(camera.viewpoint({300, 900}), at).x - 150));
    }
    EXPECT_NEAR(widest, 115, 5);
  }
}

TEST(Gizmo, EachGripBelongsToItsHandleAnd2DHidesWhatIsSeenEndOn) {
  for (const Tool tool : {Tool::move, Tool::rotate, Tool::scale}) {
    const Gizmo gizmo{.tool = tool, .view = EditorCamera{}.viewpoint(view_size)};
    EXPECT_EQ(gizmo.shapes().size(), tool == Tool::rotate ? 4U : 7U);
    for (const HandleShape& shape : gizmo.shapes())
      EXPECT_EQ(gizmo.handle_at(shape.grip), shape.handle);
    EXPECT_FALSE(gizmo.handle_at({5, 5}));
    const Gizmo flat{.tool = tool, .view = from_side(Side::front)};
    EXPECT_EQ(grip_of(flat, Handle::z).has_value(), tool == Tool::rotate);
    EXPECT_EQ(grip_of(flat, Handle::x).has_value(), tool != Tool::rotate);
  }
  const Viewpoint view = EditorCamera{}.viewpoint(view_size);
  EXPECT_TRUE((Gizmo{.origin = view.position * 2.0F, .view = view}.shapes().empty()));
}

TEST(GizmoDrag, AMoveSnapsToTheGridAndLeavesOtherAxesExactlyAlone) {
  const Transform start{.position = {0.13F, 1.2345678F, 0}};
  const Gizmo gizmo{.origin = start.position, .view = EditorCamera{}.viewpoint(view_size)};
  const GizmoDrag drag = pull(gizmo, Handle::x, start.position + Vec3{1, 0, 0},
                              start.position + Vec3{2.2F, 0, 0}, SnapSteps{.move = 0.1F});
  EXPECT_EQ(drag.applied_to(start, no_parent).position, (Vec3{1.3F, 1.2345678F, 0}));
  EXPECT_EQ(drag.readout(), "X +1.17");
}

TEST(GizmoDrag, ARotationCountsPastAHalfTurnAndKeepsToOneAngle) {
  for (const auto& [side, axis] : {std::pair{Side::front, 2}, std::pair{Side::right, 0}}) {
    const Gizmo gizmo{.tool = Tool::rotate, .view = from_side(side)};
    const auto at = [](float degrees) {
      return view_size / 2.0F +
             Vec2{std::cos(glm::radians(degrees)), -std::sin(glm::radians(degrees))} * 90.0F;
    };
    GizmoDrag drag(gizmo, static_cast<Handle>(axis), at(0));
    for (const float degrees : {70.0F, 140.0F, 208.0F}) drag.move_to(at(degrees), SnapSteps{});
    EXPECT_EQ(drag.readout().substr(2), "210°");
    Vec3 expected{0};
    expected[axis] = 210;
    EXPECT_EQ(drag.applied_to({}, no_parent).rotation, expected);
  }
}

TEST(GizmoDrag, ScalingSpreadsAGroupAndNeverReachesZero) {
  const Gizmo gizmo{.tool = Tool::scale, .view = from_side(Side::front)};
  GizmoDrag drag(gizmo, Handle::x, {480, 300});
  drag.move_to({480 + Gizmo::length, 300}, {});
  const Transform turned = drag.applied_to({{1, 1, 0}, {0, 0, 90}}, no_parent);
  EXPECT_EQ(turned, (Transform{{2, 1, 0}, {0, 0, 90}, {1, 2, 1}}));
  drag.move_to({0, 300}, {});
  EXPECT_GT(drag.applied_to({}, no_parent).scale.x, 0);
  EXPECT_EQ(drag.applied_to({}, Transform{.scale = Vec3{0}}.matrix()), Transform{});
}

TEST(GizmoDrag, UnderAnyParentTheObjectGoesWhereThePointerTakesIt) {
  std::mt19937 random(7);
  const auto any = [&](float least, float most) {
    std::uniform_real_distribution<float> number(least, most);
    return Vec3{number(random), number(random), number(random)};
  };
  for (int round = 0; round < 300; ++round) {
    const Transform start{any(-1, 1), any(-180, 180), any(0.5F, 2)};
    const bool even = round % 2 == 0;
    const Vec3 mirror{round % 3 == 0 ? -1 : 1, 1, 1};
    const Mat4 parent =
        Transform{any(-1, 1), any(-180, 180), (even ? Vec3{2} : any(0.3F, 3)) * mirror}.matrix();
    const Mat4 before = parent * start.matrix();
    const Vec3 origin{before[3]};
    const EditorCamera camera{.target = origin, .orthographic = round % 5 == 0};
    Gizmo gizmo{.origin = origin, .view = camera.viewpoint(view_size)};

    const Vec3 way = any(-2, 2) * Vec3{1, 0, 1};
    const Transform moved = pull(gizmo, Handle::zx, origin, origin + way).applied_to(start, parent);
    EXPECT_TRUE(close(Vec3{(parent * moved.matrix())[3]}, origin + way, 0.01F));
    EXPECT_EQ(moved.rotation, start.rotation);

    gizmo.tool = Tool::rotate;
    const Transform turned = pull(gizmo, Handle::y, origin + Vec3{0, 0, 1}, origin + Vec3{1, 0, 0})
                                 .applied_to(start, parent);
    EXPECT_EQ(turned.position, start.position);
    EXPECT_EQ(turned.scale, start.scale);
    const Mat4 expected = Transform{.rotation = {0, 90, 0}}.matrix() * before;
    for (int axis = 0; even && axis < 3; ++axis)
      EXPECT_TRUE(close((parent * turned.matrix())[axis], expected[axis], 0.01F)) << round;
  }
}

}  // namespace
}  // namespace vitrine::editor
