// From nothing to a package, through the real programs: once in C++ and once in Lua.
#include <sys/stat.h>

#include <csignal>

#include "console/hub/hub.hpp"
#include "engine/host/workshop.hpp"
#include "project/build/binary.hpp"
#include "project/build/create.hpp"

namespace vitrine::test {
namespace {

// It holds back the mishaps until their files appear, so that one build serves for several.
constexpr const char* counting_cpp = R"(#include <vitrine/engine.hpp>

#include <unistd.h>
#include <csignal>
#include <cstdio>

constexpr int version = 1;
struct Counter {
  /* new field */
  int frames = 0;
};
int bonus_of(const auto& counter) {
  if constexpr (requires { counter.bonus; }) return counter.bonus;
  return -1;
}

VITRINE_GAME(game) {
  const auto mishap = [folder = game.options().project](const char* name) {
    return version == 3 && access((folder + "/" + name).c_str(), F_OK) == 0;
  };
#ifdef FROM_TOOLCHAIN
  std::puts("built by the toolchain");
#endif
  if (mishap("crash-at-load")) std::raise(SIGKILL);
  while (mishap("hang-at-load")) pause();
  game.schedule().add("setup", [](vitrine::Commands commands) { commands.spawn(Counter{}); })
      .in("startup");
  game.schedule().add("count", [mishap](Counter& counter, vitrine::Query<const vitrine::Camera>) {
    if (mishap("crash")) std::raise(SIGKILL);
    while (mishap("hang")) pause();
    std::printf("version %d bonus %d frames %d\n", version, bonus_of(counter), ++counter.frames);
  });
}
)";

constexpr const char* counting_lua = R"(local version = 1
component("Counter", { --[[ new field ]] frames = 0 })
system("setup", { phase = "startup" }, function() spawn { Counter = {} } end)
system("count", { "Counter" }, function(_, counter)
  counter.frames = counter.frames + 1
  print("version " .. version .. " bonus " .. (version > 1 and counter.bonus or -1) .. " frames " ..
        counter.frames)
end)
)";

// `vitrine run`, with a console attached.
class Running {
 public:
  explicit Running(const Workshop& shop, ProcessOptions options = bare_machine())
      : process({VITRINE_PROGRAM, "run", shop.folder, "--headless", "--patience", "1.5"},
                with_console(std::move(options))) {}

  // Waits for it among the messages that no earlier call has passed, and gives the rest of its
  // line.
  std::string await(const std::string& text) { return await(text, &ChildProcess::err, err_seen_); }
  std::string await_print(const std::string& text) {
    out_seen_ = process.out().size();
    return await(text, &ChildProcess::out, out_seen_);
  }

  std::shared_ptr<hub::Connection> connection(int pid) const {
    std::shared_ptr<hub::Connection> found;
    EXPECT_TRUE(eventually([&] {
      found = console.wait_for_game(patience);
      return found && found->info().pid == static_cast<std::uint64_t>(pid);
    }));
    return found;
  }

  hub::Hub console;
  ChildProcess process;

 private:
  ProcessOptions with_console(ProcessOptions options) {
    EXPECT_TRUE(console.listen("127.0.0.1:0"));
    options.environment["VITRINE_CONSOLE"] = to_string(console.address().value());
    return options;
  }

  std::string await(const std::string& text, std::string (ChildProcess::*stream)() const,
                    std::size_t& seen) {
    std::optional<std::string> rest;
    const auto has_come = [&] {
      const std::string all = (process.*stream)();
      const std::size_t at = all.find(text, seen);
      const std::size_t end = all.find('\n', at);
      if (end == std::string::npos) return !process.running();
      rest = all.substr(at + text.size(), end - at - text.size());
      seen = at + text.size();
      return true;
    };
    if (eventually(has_come, build_patience) && rest) return *rest;
    throw std::runtime_error("\"" + text + "\" did not come after:\n" + process.err());
  }

  std::size_t err_seen_ = 0;
  std::size_t out_seen_ = 0;
};

bool process_lives(int pid) {
  if (::kill(pid, 0) != 0) return false;
  // An orphan that has ended may wait for a first process that never collects it.
  return read_file("/proc/" + std::to_string(pid) + "/stat").find(") Z") == std::string::npos;
}

// Each frame is counted exactly once, whichever version counted it.
void expect_unbroken_count(const std::string& output) {
  int expected = 0;
  for (std::size_t at = 0; (at = output.find(" frames ", at + 1)) != std::string::npos;) {
    ASSERT_EQ(std::stoi(output.substr(at + 8, 12)), ++expected);
  }
  EXPECT_GT(expected, 1);
}

// Packages, deletes the project, and plays the archive's copy.
void expect_package_to_stand_alone(const Workshop& shop, const std::string& program,
                                   const ProcessOptions& machine, const std::string& prints,
                                   Words packaging = {}) {
  const Words flags{"--headless", "--frames", "5", "--seed", "7", "--json"};
  Words command{VITRINE_PROGRAM, "run", shop.folder};
  command.insert(command.end(), flags.begin(), flags.end());
  const nlohmann::json played = json_from(run_to_end(command, machine));
  packaging.insert(packaging.begin(), {program, "package", shop.folder, "--json"});
  const nlohmann::json made = json_from(run_to_end(packaging, machine));

  const TempFolder elsewhere;
  ASSERT_EQ(run_to_end({"tar", "-xzf", made.at("archive"), "-C", elsewhere.path()}).status, 0);
  fs::remove_all(shop.folder);
  const std::string folder = elsewhere.file("un autre été");
  fs::rename(elsewhere.file(elsewhere.names().at(0)), folder);

  hub::Hub console;
  ASSERT_TRUE(console.listen("127.0.0.1:0"));
  ProcessOptions friends = bare_machine(to_string(console.address().value()));
  friends.directory = "/";
  friends.environment["LD_LIBRARY_PATH"] = std::nullopt;
  command = flags;
  command.insert(command.begin(), folder + "/mon-café-2");
  const Outcome shipped = run_to_end(command, friends);
  EXPECT_EQ(json_from(shipped).at("state_hash"), played.at("state_hash"));
  EXPECT_THAT(shipped.err, HasSubstr(prints));
  for (const char* left_out : {"src", "build", "CMakeLists.txt", ".gitignore"}) {
    EXPECT_FALSE(fs::exists(folder + "/data/" + left_out)) << left_out;
  }
  EXPECT_THAT(read_file(folder + "/licences/README.txt"), HasSubstr("libSDL2"));

#ifdef __linux__
  EXPECT_EQ(project::read_binary(*project::find_kit(), command[0])->search_paths,
            Words{"$ORIGIN/lib"});
  ChildProcess game({command[0], "--headless"}, friends);
  ASSERT_TRUE(
      eventually([&] { return (game.out() + game.err()).find("frames 9") != std::string::npos; }));
  const std::string process = "/proc/" + std::to_string(game.pid());
  const std::string mapped = read_file(process + "/maps");
  for (const std::string library : made.at("libraries")) {
    EXPECT_THAT(mapped, HasSubstr("un autre été/lib/" + library));
    EXPECT_THAT(library, Not(testing::ContainsRegex("^lib(c|m|vulkan|GL|drm)\\.")));
  }
  for (const fs::directory_entry& file : fs::directory_iterator(process + "/fd")) {
    std::error_code closed;
    EXPECT_THAT(fs::read_symlink(file, closed).string(), Not(HasSubstr("socket")));
  }
  EXPECT_TRUE(console.connections().empty());
#endif
}

// Gives the path of its `vitrine`.
std::string install_into(const TempFolder& prefix) {
  for (const char* component : {"program", "engine"}) {
    const Outcome installed = run_to_end({CMAKE_PROGRAM, "--install", BUILD_FOLDER, "--component",
                                          component, "--prefix", prefix.file("staged")});
    EXPECT_EQ(installed.status, 0) << installed.err;
  }
  fs::rename(prefix.file("staged"), prefix.file("déjà moved"));
  return prefix.file("déjà moved/bin/vitrine");
}

TEST(Journey, InCpp) {
  const Workshop shop({"--template", "empty"});
  const std::string source = "src/game.cpp";
  shop.write(source, counting_cpp);
  shop.replace("scenes/main.scene", "  Spin\n", "");
  const project::Kit kit = *project::find_kit();
  ASSERT_TRUE(project::create_source(kit, {.folder = shop.folder, .name = "Health"}));
  ASSERT_TRUE(project::create_source(
      kit, {shop.folder, project::SourceKind::system, project::Language::cpp, "drift"}));
  shop.replace("scenes/main.scene", "  Sun\n", "  Sun\n  Health\n");
  EXPECT_EQ(json_from(run_vitrine({"build", shop.folder, "--json"})).at("changed"), true);
  EXPECT_EQ(json_from(run_vitrine({"build", shop.folder, "--json"})).at("changed"), false);

  Running game(shop);
  const int first = std::stoi(game.await("running as process "));
  EXPECT_EQ(game.connection(first)->info().name, "Mon café (2)");
  EXPECT_THAT(game.process.err(), Not(HasSubstr("Health")));

  // A struct gains a field, in front of the one that it had.
  std::string text = read_file(shop.file(source));
  text.replace(text.find("/* new field */"), 15, "double pad = 0; int bonus = 42;");
  shop.write(source, text.replace(text.find("version = 1"), 11, "version = 2"));
  game.await("reloaded in ");
  const auto console = game.connection(std::stoi(game.await("as process ")));
  game.await_print("version 2 bonus 42 frames ");
  EXPECT_FALSE(process_lives(first));

  // A game that the console has paused does not hang, however long a build takes.
  console->run(wire::RunCommand::pause);
  ASSERT_TRUE(eventually([&] { return console->run_state().paused; }));
  const auto paused_at = std::chrono::steady_clock::now();
  shop.replace(source, "version = 2", "version = three");
  EXPECT_THAT(game.await("game.cpp:9:"), HasSubstr("error"));
  game.await("the last good code runs on");
  std::this_thread::sleep_until(paused_at + std::chrono::seconds(2));
  console->run(wire::RunCommand::resume);
  game.await_print("version 2 bonus 42 frames ");
  EXPECT_THAT(game.process.err(), Not(HasSubstr("hung")));

  const auto try_again_with = [&](const std::string& mishap) {
    for (const char* name : {"crash-at-load", "hang-at-load", "crash", "hang"})
      fs::remove(shop.file(name));
    shop.write(mishap, "");
    shop.write("project.vitrine", read_file(shop.file("project.vitrine")) + '\n');
  };
  shop.write("crash-at-load", "");
  shop.replace(source, "version = three", "version = 3");
  EXPECT_THAT(game.await("the new code crashed (signal 9"), HasSubstr("while loading"));
  try_again_with("hang-at-load");
  EXPECT_THAT(game.await("the new code hung"), HasSubstr("while loading"));
  try_again_with("crash");
  EXPECT_THAT(game.await("the new code crashed"), HasSubstr("on taking over"));
  game.await_print("version 2 bonus 42 frames ");
  expect_unbroken_count(game.process.out());

  int pid = 0;
  for (const std::string mishap : {"crash", "hang"}) {
    try_again_with("nothing");
    game.await_print("version 3 bonus 42 frames ");
    game.await("reloaded in ");
    shop.write(mishap, "");
    game.await(mishap == "crash" ? "the new code crashed" : "the new code hung");
    game.await(" s of play are lost");
    pid = std::stoi(game.await("back on the last good code and its state, as process "));
    game.await_print("version 2 bonus 42 frames ");
    // It goes on from the frame that the bad code had begun with.
    const std::string out = game.process.out();
    const std::size_t bad = out.find("version 3", out.rfind("version 2", out.rfind("version 3")));
    const std::size_t good = out.find("version 2", out.rfind("version 3"));
    EXPECT_EQ(std::stoi(out.substr(good + 26)), std::stoi(out.substr(bad + 26)));
    EXPECT_TRUE(game.connection(pid));
  }

  game.process.signal(SIGKILL);
  EXPECT_TRUE(eventually([&] { return !process_lives(pid); }));
  fs::remove(shop.file("hang"));
  const TempFolder prefix;
  shop.write("native.cmake", "set(CMAKE_SYSTEM_NAME " + kit.system +
                                 ")\nset(CMAKE_SYSTEM_PROCESSOR " + kit.processor +
                                 ")\nset(CMAKE_CXX_COMPILER \"" + kit.compiler +
                                 "\")\nset(CMAKE_CXX_FLAGS_INIT -DFROM_TOOLCHAIN)\n");
  expect_package_to_stand_alone(shop, install_into(prefix), bare_machine(), "by the toolchain",
                                {"--toolchain", shop.file("native.cmake")});
}

TEST(Journey, AHostThatHangsEndsWithItsSupervisor) {
  const Workshop shop({"--template", "empty", "--lua"});
  // Opening a pipe that nobody writes to never returns.
  ASSERT_EQ(::mkfifo(shop.file("input").c_str(), 0600), 0);
  ChildProcess supervisor({VITRINE_PROGRAM, "run", shop.folder, "--headless", "--patience", "0.05",
                           "--input", shop.file("input")},
                          bare_machine());
  ASSERT_TRUE(supervisor.wait_for_line("the game hung")) << supervisor.err();
  const std::string id = std::to_string(supervisor.pid());
  const std::string children = read_file("/proc/" + id + "/task/" + id + "/children");
  if (children.empty()) GTEST_SKIP() << "this system does not list a process's children";
  ASSERT_TRUE(process_lives(std::stoi(children)));
  supervisor.signal(SIGKILL);
  EXPECT_TRUE(eventually([&] { return !process_lives(std::stoi(children)); }));
}

TEST(Journey, InLuaFromAnInstalledPrefixWithNoTools) {
  const TempFolder prefix;
  const std::string program = install_into(prefix);
  ProcessOptions no_tools = bare_machine();
  no_tools.environment["PATH"] = prefix.path();

  const Workshop shop({"--template", "empty", "--lua"});
  fs::remove_all(shop.folder);
  ASSERT_EQ(run_to_end({program, "new", shop.folder, "-t", "empty", "--lua"}, no_tools).status, 0);
  const std::string script = "scripts/counter.lua";
  shop.write(script, counting_lua);
  EXPECT_EQ(
      json_from(run_to_end({program, "build", shop.folder, "--json"}, no_tools)).at("library"),
      nullptr);

  Running game(shop, no_tools);
  game.await("version 1 bonus -1 frames ");
  std::string text = counting_lua;
  text.replace(text.find("--[[ new field ]]"), 17, "bonus = 42,");
  shop.write(script, text.replace(text.find("version = 1"), 11, "version = 2"));
  game.await("version 2 bonus 42 frames ");
  shop.replace(script, "version = 2", "version = = 3");
  game.await("counter.lua:1:");
  game.await("version 2 bonus 42 frames ");
  shop.replace(script, "version = = 3", "version = 3");
  game.await("version 3 bonus 42 frames ");
  shop.replace("project.vitrine", "key:Space", "key:Enter");
  game.await("reloaded in ");
  game.await("version 3 bonus 42 frames ");

  game.process.signal(SIGINT);
  EXPECT_EQ(game.process.wait(), 0);
  expect_unbroken_count(game.process.err());
  expect_package_to_stand_alone(shop, program, no_tools, "version 3 bonus 42 frames 5");
}

}  // namespace
}  // namespace vitrine::test
