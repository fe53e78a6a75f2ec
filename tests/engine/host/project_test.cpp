// The parts of src/project/build, with no game running.
#include <csignal>

#include "engine/host/workshop.hpp"
#include "project/build/binary.hpp"
#include "project/build/build.hpp"
#include "project/build/bundle.hpp"
#include "project/build/create.hpp"
#include "project/build/package.hpp"
#include "project/build/process.hpp"

namespace vitrine::test {
namespace {

std::vector<std::string> all_lines(project::Process& process) {
  std::vector<std::string> lines;
  while (const auto line = process.next_line(patience)) {
    lines.push_back((line->from_stderr ? "err " : "out ") + line->text);
  }
  return lines;
}

TEST(Process, ArgumentsStayText) {
  auto process = project::Process::start({{"printf", "%s\\r\\n%s", "a b; $(x) 'é\"", "no break"}});
  EXPECT_THAT(all_lines(*process), testing::ElementsAre("out a b; $(x) 'é\"", "out no break"));
  EXPECT_TRUE(process->end().value().succeeded());
}

TEST(Process, HasNoInputButItsVariablesAndStatus) {
  auto process = project::Process::start(
      {.command = {"sh", "-c", "read a || echo none $B; echo oh >&2; exit 3"},
       .environment = {{"B", "two"}}});
  EXPECT_THAT(all_lines(*process), testing::UnorderedElementsAre("out none two", "err oh"));
  EXPECT_EQ(process->end().value().text(), "exit status 3");
  EXPECT_THAT(project::Process::start({{"/no/such program"}}).error().message,
              HasSubstr("cannot start /no/such program: No such file"));
}

TEST(Process, DestroyingItEndsOneThatIgnoresBeingAsked) {
  std::optional process =
      *project::Process::start({{"sh", "-c", "trap '' TERM; echo deaf; sleep 600"}});
  ASSERT_TRUE(process->next_line(patience));
  EXPECT_FALSE(process->next_line());
  const auto id = static_cast<pid_t>(process->id());
  ASSERT_EQ(::kill(id, 0), 0);
  process.reset();
  EXPECT_NE(::kill(id, 0), 0);
}

TEST(Messages, HaveTheirPlaceAndLevel) {
  struct Case {
    const char* line;
    LogLevel level;
    const char* place;
    const char* text;
  };
  for (const Case& one : std::initializer_list<Case>{
           {"/a (2)/é.cpp:12:5: error: no 'x': 3", LogLevel::error, "/a (2)/é.cpp:12:5",
            "no 'x': 3"},
           {"a.cpp:1:10: fatal error: b.h: gone", LogLevel::error, "a.cpp:1:10", "b.h: gone"},
           {"a.hpp:7:1: warning: unused", LogLevel::warning, "a.hpp:7:1", "unused"},
           {"a.hpp:7:1:   required from here", LogLevel::info, "a.hpp:7:1", "required from here"},
           {"C:\\g\\a.cpp(9,2): error C2065: x", LogLevel::error, "C:\\g\\a.cpp:9:2", "C2065: x"},
           {"scripts/a.lua:4: nil value", LogLevel::error, "scripts/a.lua:4:0", "nil value"},
           {"[lua] scripts/a.lua:4: warning: slow", LogLevel::warning, "scripts/a.lua:4:0", "slow"},
           {"CMake Error at CMakeLists.txt:4 (a):", LogLevel::error, "CMakeLists.txt:4:0", nullptr},
           {"CMake Warning (dev) at a (2)/b.cmake:7:", LogLevel::warning, "a (2)/b.cmake:7:0",
            nullptr},
           {"a (2)/b.cpp(9): warning C4100: x", LogLevel::warning, "a (2)/b.cpp:9:0", "C4100: x"},
           {"a.cpp:3:1: note: declared here", LogLevel::info, "a.cpp:3:1", "declared here"},
           {"a.cpp:-3: minus", LogLevel::info, ":0:0", nullptr},
           {"collect2: error: ld returned 1", LogLevel::error, ":0:0", nullptr},
           {"   12 | a.b:3: error: quoted code", LogLevel::info, ":0:0", nullptr},
           {"In file included from a.cpp:1:", LogLevel::info, ":0:0", nullptr},
           {"at 12:30: lunch", LogLevel::info, ":0:0", nullptr}}) {
    const project::Message message = project::parse_message(one.line);
    EXPECT_EQ(message.level, one.level) << one.line;
    EXPECT_EQ(
        message.file + ':' + std::to_string(message.line) + ':' + std::to_string(message.column),
        one.place);
    EXPECT_EQ(message.text, one.text != nullptr ? one.text : one.line);
  }
}

std::string binary_with(std::string bytes, std::initializer_list<std::pair<int, unsigned>> words,
                        std::size_t offset, const std::string& text) {
  bytes.resize(1024);
  for (const auto& [at, word] : words) {
    for (int byte = 0; byte < 4; ++byte) bytes[at + byte] = static_cast<char>(word >> 8 * byte);
  }
  return bytes.replace(offset, text.size(), text);
}

// One section at address 0x1000 and offset 512, with the import table in it.
std::string pe_importing(const std::string& library) {
  return binary_with(
      "MZ", {{0x3C, 64},    {64, 0x4550}, {68, 0x18664},     {84, 0x2200F0},    {88, 0x20B},
             {120, 0x1000}, {124, 512},   {144, 0x2000},     {148, 512},        {196, 16},
             {208, 0x1000}, {212, 40},    {328, 0x6164692E}, {332, 0x6174},     {336, 512},
             {340, 0x1000}, {344, 512},   {348, 512},        {364, 0xC0000040}, {512, 0x1030},
             {524, 0x1040}, {528, 0x1030}},
      576, library);
}

TEST(Binary, NamesItsLibrariesOrIsRefused) {
  const TempFolder folder;
  const project::Kit kit = *project::find_kit();
  const auto read = [&](const std::string& bytes) {
    return project::read_binary(kit, folder.write("é file format 1", bytes));
  };
  const std::string host = read_file(VITRINE_HOST);
  EXPECT_THAT(read(host)->needed, testing::Contains(HasSubstr("libSDL2")));
  EXPECT_THAT(read(host.substr(0, 2000)).error().message, HasSubstr("objdump ended with"));
  EXPECT_FALSE(read("#!/bin/sh"));
  EXPECT_FALSE(read(pe_importing("SDL2.dll").substr(0, 200)));
}

TEST(Binary, NamesTheLibrariesOfMachO) {
  const TempFolder folder;
  const project::Kit kit{.objdump = project::find_program("llvm-objdump")};
  if (kit.objdump.empty()) GTEST_SKIP() << "needs llvm-objdump, which is the objdump of macOS";
  std::string bytes = binary_with("\xCF\xFA\xED\xFE",
                                  {{4, 0x1000007},
                                   {8, 3},
                                   {12, 2},
                                   {16, 2},
                                   {20, 88},
                                   {32, 0xC},
                                   {36, 56},
                                   {40, 24},
                                   {88, 0x8000001C},
                                   {92, 32},
                                   {96, 12}},
                                  56, "@rpath/libSDL2.dylib");
  bytes.replace(100, 9, "/opt/a b/");
  const Result<project::Binary> binary = project::read_binary(kit, folder.write("whole", bytes));
  EXPECT_EQ(binary->needed, Words{"@rpath/libSDL2.dylib"});
  EXPECT_EQ(binary->search_paths, Words{"/opt/a b/"});
  EXPECT_FALSE(project::read_binary(kit, folder.write("cut", bytes.substr(0, 60))));
}

TEST(Package, ForWindowsHasItsDllsAndAGameThatImportsTheRenamedProgram) {
  const TempFolder folder;
  const project::Kit kit{.host = folder.write("vitrine-host.exe", pe_importing("SDL2.dll")),
                         .system = "Windows"};
  folder.write("SDL2.dll", pe_importing("KERNEL32.dll"));
  const Result<project::Bundle> bundle =
      project::bundle_program(kit, folder.write("game.dll", pe_importing("vitrine-host.exe")),
                              folder.file("out"), "bricks", {});
  ASSERT_TRUE(bundle) << bundle.error().message;
  EXPECT_EQ(project::read_binary(kit, folder.file("out/bricks.exe"))->needed, Words{"SDL2.dll"});
  EXPECT_EQ(project::read_binary(kit, folder.file("out/game.dll"))->needed, Words{"bricks.exe"});
  EXPECT_EQ(read_file(folder.file("out/SDL2.dll")), pe_importing("KERNEL32.dll"));
}

TEST(New, NeverOverwrites) {
  const Workshop shop({"--lua", "--name", "Say \"hé\""});
  EXPECT_THAT(read_file(shop.file("project.vitrine")), HasSubstr(R"("Say \"hé\"")"));
  shop.write("scripts/game.lua", "-- mine");
  expect_refusal(run_vitrine({"new", shop.folder, "--lua"}), "is not empty");
  expect_refusal(run_vitrine({"new", shop.file("scripts/game.lua")}), "Not a directory");
  EXPECT_EQ(read_file(shop.file("scripts/game.lua")), "-- mine");

  const TempFolder repository;
  repository.write(".gitignore", "mine");
  EXPECT_EQ(run_vitrine({"new", repository.path()}).status, 0);
  EXPECT_EQ(read_file(repository.file(".gitignore")), "mine");
}

TEST(New, SourcesInLuaLoadAndKeepTheirNames) {
  const Workshop shop({"-t", "empty", "--lua"});
  const project::Kit kit = *project::find_kit();
  const auto add = [&](project::SourceKind kind, const std::string& name) {
    return project::create_source(kit, {shop.folder, kind, project::Language::lua, name});
  };
  EXPECT_THAT(*add(project::SourceKind::component, "hit points"),
              testing::EndsWith("hit_points.lua"));
  EXPECT_THAT(read_file(shop.file("scripts/hit_points.lua")), HasSubstr("\"HitPoints\""));
  EXPECT_TRUE(add(project::SourceKind::system, "EnemyAI"));
  EXPECT_TRUE(add(project::SourceKind::script, "turner"));
  EXPECT_THAT(add(project::SourceKind::script, "Game").error().message, HasSubstr("exists"));
  EXPECT_THAT(add(project::SourceKind::script, "../up").error().message, HasSubstr("a letter"));
  EXPECT_THAT(project::create_source(kit, {.folder = shop.folder, .name = "A"}).error().message,
              HasSubstr("choose Lua"));
  EXPECT_EQ(json_from(run_vitrine({"run", shop.folder, "--headless", "--frames", "2", "--json"}))
                .at("script_errors"),
            0);
}

TEST(Commands, SayWhatIsWrong) {
  const Workshop shop({"-t", "empty", "--lua"});
  for (const char* command : {"build", "run", "package"}) {
    expect_refusal(run_vitrine({command, shop.temporary.path()}), "has no project.vitrine");
  }
  expect_refusal(run_vitrine({"new", shop.file("a"), "-t", "4d"}), "4d", 2);
  expect_refusal(run_vitrine({"run", shop.folder, "--frames", "0"}), "--frames", 2);
  expect_refusal(run_vitrine({"run", shop.folder, "--size", "big"}), "1280x720", 2);
  expect_refusal(run_vitrine({"run", shop.folder, "--headless", "--scene", "no.scene"}),
                 "no.scene");
  expect_refusal(run_vitrine({"package", shop.folder, "-o", shop.file("scenes")}),
                 "not an earlier");
  expect_refusal(run_vitrine({"package", shop.folder, "--engine", shop.folder}), "no engine");
  expect_refusal(run_vitrine({"build", shop.folder, "--toolchain", "no.cmake"}), "no.cmake");

  shop.write("scripts/broken.lua", "system('bad', function()\n  error('oh no')\nend)\n");
  expect_refusal(run_vitrine({"run", shop.folder, "--headless", "--frames", "3"}), "broken.lua:2");
}

TEST(Commands, RefuseAToolchainThatTheEngineIsNotFor) {
  const Workshop shop({"-t", "empty"});
  shop.write("other.cmake",
             "set(CMAKE_SYSTEM_NAME Linux)\nset(CMAKE_SYSTEM_PROCESSOR abacus)\n"
             "set(CMAKE_CXX_COMPILER_WORKS ON)\n");
  expect_refusal(run_vitrine({"package", shop.folder, "--toolchain", shop.file("other.cmake")}),
                 "abacus");
  EXPECT_FALSE(fs::exists(shop.file("dist")));
}

TEST(Package, KeepsWhatItDidNotMake) {
  const Workshop shop({"-t", "empty", "--lua"});
  project::Kit kit = *project::find_kit();
  kit.host = project::find_program("true");  // Quicker to compress.
  std::string told;
  const auto pack = [&](const std::string& folder) {
    const auto made =
        project::package(kit, {folder, shop.file("out")},
                         {.on_message = [&](const project::Message& one) { told += one.text; }});
    return made ? "" : made.error().message;
  };
  shop.write("out.tar.gz", "my backup");
  EXPECT_THAT(pack(shop.folder), HasSubstr("out.tar.gz exists and is not an earlier package"));
  EXPECT_EQ(read_file(shop.file("out.tar.gz")), "my backup");
  fs::remove(shop.file("out.tar.gz"));

  shop.write("assets/old.txt", "");
  shop.write("compile_commands.json", "[]");
  ASSERT_EQ(pack(shop.folder), "");
  EXPECT_FALSE(fs::exists(shop.file("out/data/compile_commands.json")));
  fs::remove(shop.file("assets/old.txt"));
  fs::create_directories(shop.file("out/.git/refs"));
  shop.write("out/data/assets/partie gagnée.vsnap", "saved");
  shop.write("out/data/notes.txt", "mine");
  shop.write("notes.txt", "the project's");
  EXPECT_THAT(pack(shop.folder), HasSubstr("notes.txt was added to the earlier package"));
  EXPECT_THAT(pack(shop.file("out/data")), HasSubstr("holds the project itself"));

  fs::remove(shop.file("notes.txt"));
  ASSERT_EQ(pack(shop.folder), "");
  EXPECT_THAT(told, HasSubstr("notes.txt stays in the folder"));
  EXPECT_EQ(read_file(shop.file("out/data/notes.txt")), "mine");
  EXPECT_EQ(read_file(shop.file("out/data/assets/partie gagnée.vsnap")), "saved");
  EXPECT_TRUE(fs::is_directory(shop.file("out/.git/refs")));
  EXPECT_FALSE(fs::exists(shop.file("out/data/assets/old.txt")));
  EXPECT_THAT(run_to_end({"tar", "-tzf", shop.file("out.tar.gz")}).out,
              testing::AllOf(HasSubstr("game.lua"), Not(HasSubstr("notes.txt")),
                             Not(HasSubstr("out.tar.gz"))));
}

TEST(Package, TellsWhatWouldFailElsewhere) {
  const Workshop shop({"-t", "empty", "--lua"});
  shop.temporary.write("outside.png", "");
  shop.write("assets/inside.png", "");
  shop.write("scripts/bad.lua",
             "-- it's\nlocal a = { './assets/inside.png', '../outside.png' } =\n");
  const Outcome refused = run_vitrine({"package", shop.folder});
  expect_refusal(refused, "would not start: a script failed: scripts/bad.lua:2");
  EXPECT_THAT(refused.err, HasSubstr("bad.lua names ../outside.png, which the package will not"));
  EXPECT_THAT(refused.err, Not(HasSubstr("names ./assets")));

  fs::remove(shop.file("scripts/bad.lua"));
  shop.replace("scenes/main.scene", "fog = 0.015", "fog = thick");
  expect_refusal(run_vitrine({"package", shop.folder}), "Environment.fog");
  EXPECT_TRUE(fs::is_empty(shop.file("dist")));
}

#ifdef __linux__
TEST(Package, NamesTheToolThatIsMissing) {
  const Workshop shop({"-t", "empty", "--lua"});
  const project::Kit kit = *project::find_kit();
  const TempFolder engine;
  fs::create_directories(engine.file("share/vitrine"));
  ProcessOptions no_tools = bare_machine();
  no_tools.environment["PATH"] = engine.path();
  const auto package_with = [&](const std::string& tools) {
    engine.write("share/vitrine/kit.txt", "kit 1\nsystem Linux\nhost " + kit.host + '\n' + tools);
    return run_vitrine({"package", shop.folder, "--engine", engine.path()}, no_tools);
  };
  expect_refusal(package_with(""), "objdump, which is not on PATH; install binutils");
  expect_refusal(package_with("objdump " + kit.objdump), "patchelf, which is not on PATH");
  EXPECT_TRUE(fs::is_empty(shop.file("dist")));
}

TEST(Package, TakesTheCompilersOwnRuntimeAndTheSdlBehindSdl2) {
  const TempFolder folder;
  project::Kit kit = *project::find_kit();
  const auto link = [&](const std::string& name, const Words& flags) {
    Words command{kit.compiler,
                  "-shared",
                  "-nostdlib",
                  "-Wl,--no-as-needed,-soname," + name,
                  "-o",
                  folder.file(name),
                  folder.write("a.cpp", "char loads[] = \"libSDL3.so.0\";")};
    command.insert(command.end(), flags.begin(), flags.end());
    const Outcome linked = run_to_end(command);
    EXPECT_EQ(linked.status, 0) << linked.err;
    return folder.file(name);
  };
  Words needs{link("libstdc++.so.6", {}), link("libSDL2-2.0.so.0", {})};
  link("libSDL3.so.0", {});
  kit.library_folders = {folder.path()};
  const auto taken = [&] {
    kit.host = link("host", needs);
    const Result<project::Bundle> bundle =
        project::bundle_program(kit, {}, folder.file("out"), "game", {});
    Words names;
    for (const fs::path& library : bundle->libraries) names.push_back(library.filename().string());
    return names;
  };
  // Such a compiler names its runtime's folder in all that it links.
  if (std::getenv("VITRINE_IN_CONDA") != nullptr) GTEST_SKIP() << "needs the system's compiler";
  EXPECT_THAT(taken(), testing::ElementsAre("libSDL2-2.0.so.0", "libSDL3.so.0"));
  needs.push_back("-Wl,-rpath," + folder.path());
  EXPECT_THAT(taken(), testing::ElementsAre("libstdc++.so.6", "libSDL2-2.0.so.0", "libSDL3.so.0"));
}
#endif

TEST(Jobs, CanBeCancelledAndLeaveNothing) {
  const project::Kit kit = *project::find_kit();
  std::string step;
  const auto stop_at = [&](const std::string& last) {
    return project::Reporter{.on_progress = [&](std::string_view name, double) { step = name; },
                             .wants_cancel = [&step, last] { return step == last; }};
  };
  const Workshop cpp({"-t", "empty"});
  EXPECT_EQ(project::build(kit, {cpp.folder}, stop_at("Configuring")).error().message, "cancelled");
  const Workshop lua({"-t", "empty", "--lua"});
  EXPECT_EQ(project::package(kit, {lua.folder}, stop_at("Compressing")).error().message,
            "cancelled");
  EXPECT_TRUE(fs::is_empty(lua.file("dist")));
}

TEST(Host, RefusesALibraryOfAnotherVersion) {
  const Workshop shop({"-t", "empty"});
  const auto run_with = [&](const std::string& bytes) {
    shop.write("game.so", bytes);
    return run_to_end({VITRINE_HOST, shop.folder, "--library", shop.file("game.so"), "--headless",
                       "--frames", "1"});
  };
  std::string library = read_file(TEMPLATE_GAMES "/empty.so");
  EXPECT_EQ(run_with(library).status, 0);
  const std::string label = "vitrine-build-stamp:Vitrine ";
  library.at(library.find(label) + label.size()) = '9';
  expect_refusal(run_with(library), "was built for Vitrine 9.");
  expect_refusal(run_with("text"), "is not a Vitrine game library");
}

}  // namespace
}  // namespace vitrine::test
