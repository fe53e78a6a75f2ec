// Small asset files, made here so that their contents are plain to see.
#pragma once

#include <gmock/gmock.h>

#include <cstring>
#include <string>
#include <vector>

#include "engine/assets/image_file.hpp"
#include "engine/assets/library.hpp"
#include "support/files.hpp"

namespace vitrine::assets {

template <class T>
std::string raw(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::string word(std::size_t value) {
  return raw<std::uint32_t>({static_cast<std::uint32_t>(value)});
}

inline std::string wav_file(const std::vector<std::int16_t>& samples, std::uint16_t channels) {
  const auto frame = static_cast<std::uint16_t>(2 * channels);
  const std::string body = "WAVEfmt " + word(16) + raw<std::uint16_t>({1, channels}) + word(22050) +
                           word(std::size_t{22050} * frame) + raw<std::uint16_t>({frame, 16}) +
                           "data" + word(2 * samples.size()) + raw(samples);
  return "RIFF" + word(body.size()) + body;
}

inline constexpr const char* triangle_obj = "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n";

class Assets : public testing::Test {
 protected:
  void write_pixel(std::string_view name, std::vector<std::uint8_t> rgba) {
    ASSERT_TRUE(write_png(folder.file(name), {1, 1, std::move(rgba)}));
  }

  LibraryOptions options(bool background, bool watch) {
    return {folder.path(), background, watch, [this](bool failed, const std::string& message) {
              (failed ? failures : notes).push_back(message);
            }};
  }

  test::TempFolder folder;
  std::vector<std::string> failures;
  std::vector<std::string> notes;
  Library library{options(false, false)};
};

}  // namespace vitrine::assets
