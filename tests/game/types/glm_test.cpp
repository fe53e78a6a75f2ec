#include <gmock/gmock.h>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include "game/types/round_trip.hpp"

namespace vitrine::test {
namespace {

struct Pose {
  glm::vec3 position{0};
  glm::quat rotation{1, 0, 0, 0};
  glm::mat4 matrix{1};
  glm::ivec2 cell{0};
  glm::dmat2x3 odd{0};
  glm::bvec4 mask{false};

  bool operator==(const Pose&) const = default;
};

TEST(Glm, VectorsQuaternionsAndMatricesAreSeenWithNoLine) {
  EXPECT_THAT(value::names_of(type_of<glm::quat>().fields),
              ::testing::ElementsAre("x", "y", "z", "w"));
  Pose pose;
  for (const char* path : {"position.z", "rotation.w", "matrix[3].y", "cell.y", "odd[1].z"})
    EXPECT_EQ(edit(pose, path, 5.0), "") << path;
  EXPECT_EQ(edit(pose, "mask.y", true), "");
  EXPECT_EQ(std::tuple(pose.position.z, pose.rotation.w, pose.matrix[3].y, pose.cell.y,
                       pose.odd[1].z, pose.mask.y),
            std::tuple(5.0F, 5.0F, 5.0F, 5, 5.0, true));
  EXPECT_TRUE(saved_and_loaded(pose) == pose);
  EXPECT_NE(hash_with(pose), hash_with(Pose{}));
}

}  // namespace
}  // namespace vitrine::test
