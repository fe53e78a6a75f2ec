#include "engine/host/arguments.hpp"

#include "base/paths.hpp"
#include "base/text/decimal.hpp"
#include "base/text/encoding.hpp"
#include "game/wire/process.hpp"

namespace vitrine::host {
namespace {

void look_for_package(Arguments& arguments) {
  namespace fs = std::filesystem;
  const fs::path folder = detail::native_path(wire::program_path()).parent_path();
  const fs::path data = folder / wire::package_data;
  std::error_code ignored;
  if (!fs::exists(data / wire::package_mark, ignored)) return;
  arguments.packaged = true;
  arguments.game.engine.project = detail::utf8_path(data);
  // The mark says whether there is a library, so that losing it is an error and not an idle game.
  const Result<std::string> mark =
      text::read_utf8_file(detail::utf8_path(data / wire::package_mark));
  if (!mark) return;
  constexpr std::string_view key = "\nlibrary ";
  if (const std::size_t at = mark->find(key); at != std::string::npos) {
    const std::string rest = mark->substr(at + key.size());
    arguments.game.library = detail::utf8_path(folder / rest.substr(0, rest.find_first_of("\r\n")));
  }
}

using text::read_number;

bool read_size(std::string_view text, EngineOptions& engine) {
  constexpr int largest = 16384;
  const std::size_t cross = text.find('x');
  return cross != std::string_view::npos && read_number(text.substr(0, cross), engine.width) &&
         read_number(text.substr(cross + 1), engine.height) && engine.width > 0 &&
         engine.height > 0 && engine.width <= largest && engine.height <= largest;
}

bool read_switch(const std::string& flag, Arguments& arguments) {
  if (flag == "--headless") {
    arguments.game.engine.display = Display::headless;
  } else if (flag == "--check") {
    arguments.check = true;
    arguments.game.engine.display = Display::headless;
    arguments.game.engine.watch_files = false;
  } else if (flag == "--json") {
    arguments.json = true;
  } else if (flag == "--help" || flag == "-h") {
    arguments.help = true;
  } else if (flag == "--version") {
    arguments.version = true;
  } else if (flag == "--editor" && !arguments.packaged) {
    arguments.editor = arguments.supervised = true;
  } else if (flag == "--supervised" && !arguments.packaged) {
    arguments.supervised = true;
  } else if (flag == "--no-watch") {
    arguments.game.engine.watch_files = false;
  } else {
    return false;
  }
  return true;
}

Status read_setting(const std::string& flag, const std::string& value, Arguments& arguments) {
  EngineOptions& engine = arguments.game.engine;
  const char* needed = value.empty() ? "a file" : nullptr;
  if (flag == "--frames") {
    const bool good = read_number(value, engine.frames) && engine.frames > 0;
    needed = good ? nullptr : "a whole number above 0";
  } else if (flag == "--seed") {
    needed = read_number(value, engine.seed) ? nullptr : "a whole number";
  } else if (flag == "--size") {
    needed = read_size(value, engine) ? nullptr : "a size such as 1280x720";
  } else if (flag == "--patience" && !arguments.packaged) {
    needed =
        read_number(value, arguments.patience) && arguments.patience >= 0 ? nullptr : "seconds";
  } else if (flag == "--input") {
    engine.input_script = value;
  } else if (flag == "--scene") {
    engine.scene = value;
  } else if (flag == "--screenshot") {
    arguments.screenshot = value;
  } else if (flag == "--library" && !arguments.packaged) {
    arguments.game.library = value;
  } else {
    return Error{"unknown argument " + flag};
  }
  if (needed != nullptr) return Error{flag + " needs " + needed};
  return {};
}

}  // namespace

Result<Arguments> read_arguments(const std::vector<std::string>& words) {
  Arguments arguments;
  look_for_package(arguments);
  EngineOptions& engine = arguments.game.engine;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (read_switch(word, arguments)) continue;
    if (!word.starts_with('-') && engine.project.empty()) {
      engine.project = word;
      continue;
    }
    const std::string value = ++at < words.size() ? words[at] : "";
    if (const Status read = read_setting(word, value, arguments); !read) return read.error();
  }
  if (engine.project.empty()) engine.project = ".";
  if (arguments.packaged || engine.frames != 0) engine.watch_files = false;
  return arguments;
}

std::string usage(bool packaged) {
  return "Usage: " + wire::program_name() + (packaged ? "" : " [PROJECT] [--library FILE]") +
         R"( [OPTIONS]

  --headless         No window and no sound
  --frames N         End after N frames, and print the state's hash
  --seed N           For the game's random numbers
  --input FILE       Play this scripted input
  --scene FILE       Start with this scene
  --size WxH         Of the window or the screenshot
  --screenshot FILE  Save the last frame as a PNG
  --check            Only load the code and the first scene
  --json             Print the result as JSON
  --version          Print the version of Vitrine
)";
}

}  // namespace vitrine::host
