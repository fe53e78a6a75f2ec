// A project's assets by name. Files are decoded on a thread of their own, and again when they
// change; results show only in poll(), so an asset never changes in the middle of a frame.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/guards.hpp"
#include "engine/assets/content.hpp"
#include "engine/assets/font.hpp"

namespace vitrine::assets {

enum class State : std::uint8_t { loading, ready, failed };

template <class T>
struct Asset {
  std::string name;
  std::uint32_t index = 0;    // Counts from 0 among the assets of its kind.
  std::uint32_t version = 1;  // Rises whenever `value` is replaced.
  State state = State::loading;
  // Never null. While loading: a clear pixel, no triangles, silence, or the built-in font. After a
  // failure: a magenta chequer, a cube that wears it, silence, or the built-in font.
  std::shared_ptr<const T> value;
  std::string problem;  // why it failed
};

struct LibraryOptions {
  std::string folder = ".";  // Names are relative to it.
  bool background = true;    // Otherwise an asset is ready when it is first asked for.
  bool watch = true;         // Load a file again when it changes, appears or goes.
  // Hears of each failure and each reload, on the thread that uses the Library.
  std::function<void(bool failed, const std::string& message)> report;
};

// Use it from one thread. References to assets last as long as the Library.
class Library : detail::Immovable {
 public:
  explicit Library(LibraryOptions options = {});
  ~Library();

  // PNG or JPEG; or "square" (the same as ""), "circle", "ring", "glow", "triangle", "checker".
  const Asset<Image>& image(std::string_view name);
  // glTF or OBJ; or "cube" (the same as ""), "sphere", "plane" (facing +Y), "quad" (facing +Z),
  // "cylinder", "cone", "capsule", "torus". Each fills a unit cube round the origin, as far as its
  // shape allows; the capsule is 2 high.
  const Asset<Model>& model(std::string_view name);
  // WAV; "" is silence.
  const Asset<SoundClip>& sound(std::string_view name);
  // TTF or OTF; or the built-in "regular" (the same as "") and "bold".
  const Asset<Font>& font(std::string_view name);

  // Takes in what has been loaded. True if any asset changed. One atomic load when none has.
  bool poll();
  // Blocks until nothing is loading, then polls.
  bool finish();
  // How many assets have yet to be ready or to fail.
  [[nodiscard]] std::size_t loading() const;
  // Rises whenever any asset's version does.
  [[nodiscard]] std::uint64_t version() const;

 private:
  struct Shelves;
  std::unique_ptr<Shelves> shelves_;
};

}  // namespace vitrine::assets
