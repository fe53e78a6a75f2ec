// Through SDL's dummy drivers and its virtual gamepads.
#include "engine/platform/window.hpp"

#include <vitrine/engine/input.hpp>

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <gtest/gtest.h>

#include "engine/platform/gamepads.hpp"
#include "engine/platform/mixer.hpp"
#include "engine/platform/speakers.hpp"

namespace vitrine::runtime {
namespace {

struct WindowTest : testing::Test {
  WindowTest() {
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    window = *Window::open({.width = 320, .height = 200, .vulkan = false});
    frame();
  }

  bool frame() {
    const bool open = window->poll(input);
    input.begin_frame();
    return open;
  }

  Input input;
  std::unique_ptr<Window> window;
};

TEST_F(WindowTest, KeysHaveTheNamesOfTheirPlaces) {
  const std::pair<SDL_Scancode, const char*> keys[] = {
      {SDL_SCANCODE_W, "key:W"},           {SDL_SCANCODE_0, "key:0"},
      {SDL_SCANCODE_SPACE, "key:Space"},   {SDL_SCANCODE_SLASH, "key:Slash"},
      {SDL_SCANCODE_F12, "key:F12"},       {SDL_SCANCODE_PAGEDOWN, "key:PageDown"},
      {SDL_SCANCODE_UP, "key:Up"},         {SDL_SCANCODE_KP_ENTER, "key:KeypadEnter"},
      {SDL_SCANCODE_KP_0, "key:Keypad0"},  {SDL_SCANCODE_APPLICATION, "key:Menu"},
      {SDL_SCANCODE_RALT, "key:RightAlt"}, {SDL_SCANCODE_AUDIOPLAY, ""}};
  for (const auto& [scancode, name] : keys) {
    SDL_Event event{};
    event.key = {.type = SDL_KEYDOWN, .state = SDL_PRESSED, .keysym = {.scancode = scancode}};
    SDL_PushEvent(&event);
    frame();
    EXPECT_EQ(input.pressed_control(), name);
  }
}

TEST_F(WindowTest, PassesOnTheMouseItsSizeAndItsClosing) {
  SDL_Event event{};
  event.motion = {.type = SDL_MOUSEMOTION, .x = 30, .y = 40};
  SDL_PushEvent(&event);
  event.button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_RIGHT, .state = SDL_PRESSED};
  SDL_PushEvent(&event);
  EXPECT_TRUE(frame());
  EXPECT_EQ(input.mouse(), Vec2(30, 40));
  EXPECT_TRUE(input.pressed("mouse:right"));

  window->resize(400, 300);
  EXPECT_EQ(window->size(), (PixelSize{400, 300}));
  window->set_minimised(true);
  EXPECT_EQ(window->size(), PixelSize{});
  event.type = SDL_QUIT;
  SDL_PushEvent(&event);
  EXPECT_FALSE(frame());
}

TEST_F(WindowTest, AGamepadComesAndGoesWhileTheGameRuns) {
  const int before = input.pads();
  const int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
  ASSERT_GE(device, 0) << SDL_GetError();
  frame();
  ASSERT_EQ(input.pads(), before + 1);
  SDL_Joystick* pad = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(device));
  SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_B, SDL_PRESSED);
  SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, -32768);
  frame();
  EXPECT_TRUE(input.pressed("pad:b"));
  EXPECT_EQ(input.value("pad:left_y"), 1);

  SDL_JoystickDetachVirtual(device);
  frame();
  EXPECT_EQ(input.pads(), before);
  EXPECT_TRUE(input.released("pad:b"));
  EXPECT_EQ(input.value("pad:left_y"), 0);
}

TEST(Gamepads, WorkWithoutAWindowWhileTheGameHasTheFocus) {
  SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "0");
  Gamepads pads;
  Input input;
  const auto frame = [&](bool focused) {
    pads.poll(input, focused);
    input.begin_frame();
  };
  frame(false);
  const int before = input.pads();
  const int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
  ASSERT_GE(device, 0) << SDL_GetError();
  frame(false);
  ASSERT_EQ(input.pads(), before + 1);
  SDL_Joystick* pad = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(device));
  SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
  frame(false);
  EXPECT_FALSE(input.pressed("pad:a"));
  SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_B, SDL_PRESSED);
  frame(true);
  EXPECT_TRUE(input.pressed("pad:b"));
  SDL_JoystickDetachVirtual(device);
}

TEST(Speakers, PlayASoundToItsEnd) {
  SDL_setenv("SDL_AUDIODRIVER", "dummy", 1);
  Mixer mixer;
  mixer.play(std::make_shared<assets::SoundClip>(assets::SoundClip{.samples = {0.1F, 0.2F}}), {});
  ASSERT_EQ(mixer.voices(), 1);
  const auto speakers = Speakers::open(mixer);
  ASSERT_TRUE(speakers) << speakers.error().message;
  for (int tries = 0; mixer.voices() != 0 && tries < 20'000; ++tries) SDL_Delay(1);
  EXPECT_EQ(mixer.voices(), 0);
}

}  // namespace
}  // namespace vitrine::runtime
