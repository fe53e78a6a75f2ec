#include "VECS.h"

#include <gtest/gtest.h>

#include <sstream>

namespace vecs::test {

TEST(VecsHandle, IsEightBytesAndInvalidByDefault) {
  static_assert(sizeof(Handle) == 8);
  EXPECT_FALSE(Handle().IsValid());
  EXPECT_FALSE(vecs::IsValid(Handle()));
  EXPECT_TRUE(Handle(0, 0).IsValid());
  EXPECT_TRUE(vecs::IsValid(Handle(0, 0)));
}

TEST(VecsHandle, PacksIndexVersionAndStorage) {
  const Handle handle(0xFFFFFFF0, 0xABCDEF, 0x12);
  EXPECT_EQ(handle.GetIndex(), 0xFFFFFFF0U);
  EXPECT_EQ(handle.GetVersion(), 0xABCDEFU);
  EXPECT_EQ(handle.GetStorageIndex(), 0x12U);
  EXPECT_EQ(handle.GetValue(), 0x12ABCDEFFFFFFFF0U);
  EXPECT_EQ(Handle(1, 2).GetStorageIndex(), 0U);
  const Handle from_value = handle.GetValue();
  EXPECT_EQ(from_value, handle);
}

TEST(VecsHandle, ComparesAndStreams) {
  EXPECT_NE(Handle(1, 0), Handle(1, 1));
  EXPECT_LT(Handle(1, 0), Handle(2, 0));
  EXPECT_EQ((std::set<Handle>{{1, 0}, {2, 0}, {1, 0}}.size()), 2U);
  EXPECT_EQ((std::ostringstream() << Handle(3, 4, 5)).str(), "{3, 4, 5}");
}

TEST(VecsHandle, ThatNoRegistryGaveDoesNotExist) {
  Registry registry;
  const Handle real = registry.Insert(1);
  EXPECT_TRUE(registry.Exists(real.GetValue()));
  EXPECT_FALSE(registry.Exists(Handle()));
  EXPECT_FALSE(registry.Exists(Handle(real.GetIndex(), real.GetVersion(), 1)));
  EXPECT_FALSE(registry.Exists(Handle(1'000'000, 0)));
}

}  // namespace vecs::test
