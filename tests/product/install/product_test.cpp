// All that a new user does, with each form that Vitrine is handed out in.
#include <csignal>

#include "product/install/user.hpp"

namespace vitrine::test {
namespace {

class Product : public User {
 protected:
  void SetUp() override {
    for (const char* tool : {"Xvfb", "xprop", "xdotool"}) {
      if (!has_program(tool)) GTEST_SKIP() << "needs " << tool;
    }
  }

  // Gives the path of the one file that CPack makes.
  [[nodiscard]] std::string pack(const std::string& generator) const {
    must({CPACK_PROGRAM, "--config", BUILD_FOLDER "/CPackConfig.cmake", "-G", generator, "-B",
          file("packages")});
    fs::remove_all(file("packages/_CPack_Packages"));
    return fs::directory_iterator(file("packages"))->path().string();
  }

  void expect_everything_to_work(const std::string& prefix) {
    const std::string vitrine = prefix + "/bin/vitrine";
    expect_no_trace_of_the_build(prefix);
    must(configure_game({"-DCMAKE_PREFIX_PATH=" + prefix, "-DPARTS=engine"}));
    build_game({"game", "c_game", "engine_game"});
    expect_capture(vitrine, "build/game");
    expect_capture(vitrine, "build/c_game");

    must({vitrine, "new", "in-lua", "--template", "2d", "--lua"});
    must({vitrine, "new", "in-cpp", "--template", "empty"});
    EXPECT_THAT(must({prefix + "/bin/vitrine-host", "in-cpp", "--library", "build/game.so",
                      "--headless", "--frames", "1"}),
                HasSubstr("a frame of the engine's game"));
    expect_editor(vitrine, "in-lua");
    expect_package_to_play_the_same(vitrine, "in-lua");
    expect_package_to_play_the_same(vitrine, "in-cpp");
  }

 private:
  void expect_package_to_play_the_same(const std::string& vitrine, const std::string& project) {
    const auto state_after = [&](const Words& command) {
      const std::string json = must(command + Words{"--headless", "--frames", "30", "--json"});
      const std::size_t key = json.find("\"state_hash\"");
      return json.substr(key, json.find_first_of(",}", key) - key);
    };
    const std::string played = state_after({vitrine, "run", project, "--release"});
    must({vitrine, "package", project, "-o", project + "-package"});
    fs::remove_all(file(project));
    EXPECT_EQ(state_after({project + "-package/" + project}), played);
  }

  void expect_editor(const std::string& vitrine, const std::string& project) {
    ChildProcess server(
        {"Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x800x24", "-nolisten", "tcp"});
    ASSERT_TRUE(eventually([&] { return server.out().ends_with('\n'); })) << server.err();
    machine.environment["DISPLAY"] = ":" + std::to_string(std::stoi(server.out()));
    {
      ChildProcess editor({vitrine, "edit", project}, machine);
      Words windows;
      const auto is_shown = [&] {
        windows = words_of(attempt({"xdotool", "search", "--onlyvisible", "--name", project}).out);
        return !windows.empty();
      };
      ASSERT_TRUE(eventually(is_shown)) << editor.err();
      // By its class, X11 desktops find the window's desktop entry.
      const std::string properties = must({"xprop", "-id", windows[0], "WM_CLASS", "_NET_WM_ICON"});
      EXPECT_THAT(properties, HasSubstr("WM_CLASS(STRING) = \"vitrine\""));
      EXPECT_THAT(properties, HasSubstr("Icon (48 x 48)"));
      const std::string host = fs::canonical(vitrine).string() + "-host";
      EXPECT_TRUE(eventually([&] {
        return attempt({"ps", "-ww", "-o", "args", "--ppid", std::to_string(editor.pid())})
                   .out.find(host) != std::string::npos;
      })) << editor.err();
    }
    machine.environment["DISPLAY"] = std::nullopt;
    server.signal(SIGTERM);
    server.wait();
  }
};

TEST_F(Product, Installed) { expect_everything_to_work(install()); }

TEST_F(Product, Archive) {
  fs::create_directory(file("unpacked"));
  must({"tar", "-xzf", pack("TGZ"), "-C", "unpacked", "--strip-components", "1"});
  expect_everything_to_work(file("unpacked"));
}

TEST_F(Product, Deb) {
  for (const char* tool : {"dpkg-shlibdeps", "file", "lintian"}) {
    if (!has_program(tool)) GTEST_SKIP() << "needs " << tool;
  }
  if (IN_CONDA) GTEST_SKIP() << "a .deb can depend only on Debian's libraries";
  const std::string deb = pack("DEB");
  const std::string depends = must({"dpkg-deb", "--field", deb, "Depends"});
  for (const char* package : {"libc6 (", "libqt6svg6", "qt6-qpa-plugins", "libsdl2", "liblua5.4"}) {
    EXPECT_THAT(depends, HasSubstr(package));
  }
  must({"dpkg-checkbuilddeps", "-I", "-d", depends.substr(0, depends.find('\n')),
        temporary.write("control", "Source: game\n")});
  // Both say that the maintainer has no address, which is the packager's to give.
  must({"lintian", "--fail-on", "error,warning", "--suppress-tags",
        "malformed-contact,bogus-mail-host-in-debian-changelog", deb});

  must({"dpkg-deb", "--extract", deb, "root"});
  EXPECT_TRUE(fs::exists(file("root/usr/share/zsh/vendor-completions/_vitrine")));
  expect_everything_to_work(file("root/usr"));
}

using Desktop = User;

TEST_F(Desktop, KnowsTheProgramAndItsFiles) {
  for (const char* tool : {"desktop-file-validate", "update-mime-database", "gio"}) {
    if (!has_program(tool)) GTEST_SKIP() << "needs " << tool;
  }
  const std::string share = install({"program"}) + "/share";
  const std::string entry = share + "/applications/vitrine.desktop";
  EXPECT_EQ(must({"desktop-file-validate", entry}), "");
  EXPECT_TRUE(fs::exists(share + "/icons/hicolor/scalable/apps/vitrine.svg"));

  machine.environment["XDG_DATA_HOME"] = share;
  must({"update-mime-database", share + "/mime"});
  for (const auto& [kind, extension] : {std::pair{"snapshot", ".vsnap"}, {"recording", ".vrec"}}) {
    const std::string type = std::string("application/x-vitrine-") + kind;
    EXPECT_THAT(read_file(entry), HasSubstr(type + ';'));
    std::size_t samples = 0;
    for (const fs::path& sample :
         fs::directory_iterator(source_file(std::string("tests/game/") + kind + "/samples"))) {
      if (sample.extension() != extension) continue;
      ++samples;
      fs::copy_file(sample, file("no extension"), fs::copy_options::overwrite_existing);
      const std::string by_name = temporary.write(std::string("a") + extension, "text");
      for (const std::string& path : {file("no extension"), by_name}) {
        EXPECT_THAT(must({"gio", "info", "-a", "standard::content-type", path}), HasSubstr(type));
      }
    }
    EXPECT_GT(samples, 0U);
  }
}

}  // namespace
}  // namespace vitrine::test
