// A real window, on an X server and under a window manager that the test starts for itself.
#include <vitrine/engine/input.hpp>

#include <bit>
#include <csignal>
#include <filesystem>

#include "engine/platform/window.hpp"
#include "engine/render/stage.hpp"
#include "support/child_process.hpp"

namespace vitrine::test {
namespace {

using InAWindow = Stage;

TEST_F(InAWindow, DrawingGoesOnThroughResizingAndMinimising) {
  if (!std::filesystem::exists(VITRINE_XVFB) || !std::filesystem::exists(VITRINE_OPENBOX)) {
    GTEST_SKIP() << "needs Xvfb and openbox";
  }
  ChildProcess server{
      {VITRINE_XVFB, "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"}};
  ASSERT_TRUE(eventually([&] { return server.out().ends_with('\n'); })) << server.err();
  setenv("DISPLAY", (":" + std::to_string(std::stoi(server.out()))).c_str(), 1);
  setenv("SDL_VIDEODRIVER", "x11", 1);
  ChildProcess manager{{VITRINE_OPENBOX, "--sm-disable", "--startup", "echo managing"},
                       {.environment = {{"XDG_CACHE_HOME", folder.path()}}}};
  ASSERT_TRUE(manager.wait_for_line("managing")) << manager.err();

  auto window = *runtime::Window::open({.width = 160, .height = 100});
  render::RendererOptions options = checked();
  options.window =
      render::WindowSurface{window->vulkan_extensions(), [&](void* instance) {
                              return std::bit_cast<std::uint64_t>(
                                  *window->create_surface(static_cast<VkInstance_T*>(instance)));
                            }};
  auto shown = *render::Renderer::create(world, library, options);
  world.spawn(Mesh{}, unlit(pure_red), placed({0, 0, 0}));

  Input input;
  const auto settles_at = [&](runtime::PixelSize size) {
    int frames = 0;
    return eventually([&] {
      window->poll(input);
      frame.width = static_cast<std::uint32_t>(window->size().width);
      frame.height = static_cast<std::uint32_t>(window->size().height);
      const Status drawn = shown->draw(frame);
      EXPECT_TRUE(drawn) << drawn.error().message;
      return !drawn || (window->size() == size && ++frames == 5);
    });
  };
  EXPECT_TRUE(settles_at({160, 100}));
  for (const runtime::PixelSize size : {runtime::PixelSize{400, 300}, {201, 77}}) {
    window->resize(size.width, size.height);
    EXPECT_TRUE(settles_at(size));
  }
  window->set_minimised(true);
  EXPECT_TRUE(settles_at({0, 0}));
  window->set_minimised(false);
  EXPECT_TRUE(settles_at({201, 77}));

  pixels.resize(std::size_t{201} * 77 * 4);
  EXPECT_TRUE(shown->read(pixels));
  EXPECT_EQ(pixel(100, 38), red);

  shown.reset();
  window.reset();
  server.signal(SIGTERM);  // So that it removes its socket.
  server.wait();
}

}  // namespace
}  // namespace vitrine::test
