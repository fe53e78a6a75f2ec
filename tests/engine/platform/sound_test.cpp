#include <gmock/gmock.h>

#include "engine/platform/sound_system.hpp"
#include "support/files.hpp"

namespace vitrine::runtime {
namespace {

std::shared_ptr<const assets::SoundClip> clip_of(std::vector<float> samples, int rate = 48000,
                                                 int channels = 1) {
  return std::make_shared<assets::SoundClip>(assets::SoundClip{rate, channels, std::move(samples)});
}

std::vector<float> mixed(Mixer& mixer, std::size_t frames) {
  std::vector<float> samples(frames * 2, 9);
  mixer.mix(samples);
  return samples;
}

TEST(Mixer, AddsVoicesWithTheirGainsAndEndsOneShots) {
  Mixer mixer;
  mixer.play(clip_of({0.5F, 0.25F}), {.left = 1, .right = 0.5F});
  mixer.play(clip_of({0.125F, -0.125F}, 48000, 2), {.loop = true});
  EXPECT_THAT(mixed(mixer, 3), testing::ElementsAre(0.625, 0.125, 0.375, 0, 0.125, -0.125));
  EXPECT_EQ(mixer.voices(), 1);
}

TEST(Mixer, PitchAndTheClipsRateSetItsSpeed) {
  Mixer mixer;
  mixer.play(clip_of({0, 0.5F, 0}, 12000), {.right = 0, .pitch = 2});
  EXPECT_THAT(mixed(mixer, 4), testing::ElementsAre(0, 0, 0.25, 0, 0.5, 0, 0.25, 0));
}

TEST(Mixer, StopsWithoutAClickAndNeverExceedsOne) {
  Mixer mixer;
  const VoiceId voice = mixer.play(clip_of({0.5F, 0.5F, 0.5F}), {.loop = true});
  mixed(mixer, 1);
  mixer.stop(voice);
  float last = 0.5F;
  for (const float sample : mixed(mixer, Mixer::fade_frames + 1)) {
    ASSERT_NEAR(sample, std::exchange(last, sample), 0.003);
  }
  EXPECT_EQ(last, 0);

  for (int i = 0; i < 20; ++i) mixer.play(clip_of({1}), {});
  mixer.play(clip_of({1}), {.left = NAN, .pitch = NAN});
  EXPECT_THAT(mixed(mixer, 1), testing::Each(testing::AllOf(testing::Gt(0.99F), testing::Le(1))));
}

TEST(Mixer, AtTheLimitTheFaintestOneShotGivesWayAndNeverTheMusic) {
  Mixer mixer;
  mixer.set_limit(2);
  const auto clip = clip_of(std::vector<float>(1000, 0.1F));
  const Voicing quiet_music{0.1F, 0.1F, 1, true};
  const VoiceId music = mixer.play(clip, quiet_music);
  const VoiceId step = mixer.play(clip, {0.5F, 0.5F});
  EXPECT_EQ(mixer.play(clip, {0.2F, 0.2F}), VoiceId::none);
  EXPECT_NE(mixer.play(clip, {}), VoiceId::none);
  EXPECT_FALSE(mixer.adjust(step, {}));
  EXPECT_TRUE(mixer.adjust(music, quiet_music));
  EXPECT_EQ(mixer.voices(), 2);
}

struct SoundTest : testing::Test {
  // 4,096 frames of 0.25.
  SoundTest() {
    std::string wave{
        "RIFF\x24\x20\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x80\xBB\0\0\0\x77\1\0\2\0\x10\0data\0\x20\0\0",
        44};
    for (int i = 0; i < 4096; ++i) wave.append("\0\x20", 2);
    folder.write("hum.wav", wave);
    world.set_resource(Audio{});
  }

  // What is heard once any fade is over.
  Vec2 frame() {
    system.run(world, &mixer);
    const std::vector<float> samples = mixed(mixer, 1024);
    return {samples[2046], samples[2047]};
  }

  test::TempFolder folder;
  assets::Library library{{.folder = folder.path(), .background = false, .watch = false}};
  World world;
  Mixer mixer;
  SoundSystem system{library};
};

TEST_F(SoundTest, ALoopFollowsItsEntityAndEndsWithIt) {
  const Entity ear = world.spawn(Transform{}, Listener{});
  const Entity fire = world.spawn(Transform{.position = {5, 0, 0}}, Sound{"hum.wav", 1, 1, 10});
  EXPECT_LT(glm::distance(frame(), Vec2{0.0125, 0.0625}), 1e-5);
  world.get<Transform>(ear).rotation.y = 180;
  EXPECT_LT(glm::distance(frame(), Vec2{0.0625, 0.0125}), 1e-5);
  world.get<Transform>(fire).position.x = 11;
  EXPECT_EQ(frame(), Vec2{0});
  world.get<Sound>(fire).range = 0;
  for (int i = 0; i < 6; ++i) EXPECT_EQ(frame(), Vec2{0.25});
  world.destroy(fire);
  EXPECT_EQ(frame(), Vec2{0});
  EXPECT_EQ(world.resource<Audio>().voices, 0);
}

TEST_F(SoundTest, OneThatDoesNotLoopPausesEndsAndPlaysAgainWhenSwitchedOn) {
  const Entity bell = world.spawn(Sound{.clip = "hum.wav", .loop = false});
  EXPECT_EQ(frame().x, 0.25F);
  world.get<Sound>(bell).playing = false;
  for (int i = 0; i < 6; ++i) EXPECT_EQ(frame().x, 0);
  world.get<Sound>(bell).playing = true;
  for (const float expected : {0.25F, 0.25F, 0.0F, 0.0F}) EXPECT_EQ(frame().x, expected);
  world.get<Sound>(bell).playing = false;
  frame();
  world.get<Sound>(bell).playing = true;
  EXPECT_EQ(frame().x, 0.25F);
}

TEST_F(SoundTest, AOneShotPlaysOnceAtItsVolumeTimesTheWhole) {
  world.resource<Audio>().volume = 0.5F;
  world.resource<Audio>().play("hum.wav", {.volume = 2, .pitch = 4});
  world.resource<Audio>().play("missing.wav");
  EXPECT_EQ(frame(), Vec2{0.25});
  EXPECT_EQ(frame(), Vec2{0});
}

}  // namespace
}  // namespace vitrine::runtime
