#include "product/install/user.hpp"

#include <cctype>
#include <stdexcept>

namespace vitrine::test {

bool has_program(const std::string& name) {
  return run_program({"sh", "-c", "command -v \"$0\"", name}).status == 0;
}

Words words_of(const std::string& text) {
  Words words(1);
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (std::isspace(static_cast<unsigned char>(text[at])) == 0) {
      words.back() += text[text[at] == '\\' ? ++at : at];
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

User::User() {
  fs::create_directory(home);
  fs::copy(source_file("tests/product/install/game"), file("game"));
  machine.directory = home;
  machine.environment = {{"HOME", home}, {"VITRINE_CONSOLE", "off"}, {"SDL_AUDIODRIVER", "dummy"}};
  for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "VITRINE_TOKEN",
                           "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "ZDOTDIR"}) {
    machine.environment[name] = std::nullopt;
  }
}

Outcome User::attempt(const Words& command) const {
  ChildProcess process(command, machine);
  const int status = process.wait(std::chrono::minutes(25));
  return {status, process.out(), process.err()};
}

std::string User::must(const Words& command) const {
  const Outcome outcome = attempt(command);
  if (outcome.status != 0) {
    throw std::runtime_error(testing::PrintToString(command) + " ended with " +
                             std::to_string(outcome.status) + '\n' + outcome.out + outcome.err);
  }
  return outcome.out;
}

std::string User::install(const Words& components) const {
  const Words command{CMAKE_PROGRAM, "--install", BUILD_FOLDER, "--prefix", file("staged")};
  if (components.empty()) must(command);
  for (const std::string& component : components) must(command + Words{"--component", component});
  fs::rename(file("staged"), file("moved"));
  return file("moved");
}

Words User::configure_game(const Words& settings, const std::string& flags) const {
  return Words{CMAKE_PROGRAM,
               "-Sgame",
               "-Bbuild",
               "-G" GENERATOR,
               "-DCMAKE_CXX_COMPILER=" COMPILER,
               "-DCMAKE_CXX_FLAGS=" + flags} +
         settings;
}

void User::build_game(const Words& targets) const {
  must(Words{CMAKE_PROGRAM, "--build", "build", "--parallel", "2", "--target"} + targets);
}

void User::expect_capture(const std::string& vitrine, const std::string& game) const {
  fs::remove(file("world.vsnap"));
  ChildProcess capture({vitrine, "capture", "-o", "world.vsnap", "--listen", "127.0.0.1:0"},
                       machine);
  ProcessOptions dialling = machine;
  dialling.environment["VITRINE_CONSOLE"] = capture.wait_for_line("listening on ").value_or("off");
  const ChildProcess running({file(game)}, dialling);
  ASSERT_EQ(capture.wait(), 0) << game << '\n' << capture.err() << running.err();
  EXPECT_EQ(must({vitrine, "query", "world.vsnap", "Position", "--count"}), "1000\n") << game;
  EXPECT_EQ(must({vitrine, "query", "world.vsnap", "Position.x >= 3", "--count"}), "1\n") << game;
}

void User::expect_no_trace_of_the_build(const std::string& prefix) const {
  Words search{"grep", "-rlF", "-e", file("staged")};
  // Debug information has to name the sources, and conda's libraries lie in the checkout.
  if (PATHS_ARE_PRIVATE) search = search + Words{"-e", BUILD_FOLDER, "-e", CHECKOUT "/"};
  const Outcome found = attempt(search + Words{prefix});
  EXPECT_EQ(found.status, 1) << found.out << found.err;
}

}  // namespace vitrine::test
