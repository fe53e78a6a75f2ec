#include "project/build/bundle.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "base/text/text.hpp"
#include "game/wire/process.hpp"
#include "project/build/binary.hpp"

namespace vitrine::project {
namespace {

using text::lower_case;

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::any_of(starts.begin(), starts.end(),
                     [&](std::string_view start) { return text.starts_with(start); });
}

struct Part {
  fs::path source;
  fs::path target;  // relative to the package
  Binary binary;
};

void add_folders(std::vector<fs::path>& folders, const std::string& list, char separator,
                 const fs::path& origin) {
  for (std::string& folder : split(list, separator)) {
    for (const std::string_view own : {"$ORIGIN", "${ORIGIN}", "@loader_path"}) {
      if (folder.starts_with(own)) folder.replace(0, own.size(), utf8_path(origin));
    }
    if (!folder.empty()) folders.push_back(native_path(folder));
  }
}

// Where SDL 2 is sdl2-compat, it loads SDL 3 as it starts, and no header of the file says so.
void add_hidden_needs(Part& part, const std::string& bytes) {
  if (!starts_with_any(utf8_path(part.target.filename()), {"libSDL2-", "SDL2."})) return;
  for (const char* name : {"libSDL3.so.0", "SDL3.dll", "libSDL3.dylib"}) {
    if (bytes.find(name) != std::string::npos) part.binary.needed.emplace_back(name);
  }
}

class Bundler {
 public:
  Bundler(const Kit& kit, const fs::path& package, const Reporter& reporter)
      : kit_(kit), package_(package), reporter_(reporter) {}

  Result<Bundle> bundle(const fs::path& game_library, std::string name) {
    const fs::path host = native_path(kit_.host);
    host_name_ = utf8_path(host.filename());
    // A DLL names the program whose functions it uses, so the new name cannot be longer.
    if (windows() && !game_library.empty()) {
      std::erase_if(name, [](char letter) { return static_cast<unsigned char>(letter) > 127; });
      name = name.empty() ? "game" : name.substr(0, utf8_path(host.stem()).size());
    }
    bundle_.program = native_path(windows() ? name + ".exe" : name);
    Status done = add(host, bundle_.program);
    if (done && !game_library.empty()) {
      bundle_.game_library = library_folder() / game_library.filename();
      done = add(game_library, bundle_.game_library);
    }
    for (; done && !waiting_.empty(); waiting_.pop_front()) {
      done = reporter_.go_on();
      if (done) done = write(waiting_.front());
      if (done) done = add_needs_of(waiting_.front());
    }
    if (!done) return done.error();
    return bundle_;
  }

 private:
  [[nodiscard]] bool windows() const { return kit_.system == "Windows"; }
  [[nodiscard]] bool macos() const { return kit_.system == "Darwin"; }
  [[nodiscard]] fs::path library_folder() const { return windows() ? "" : "lib"; }

  // It must be in `format`, if one is named.
  Status add(const fs::path& source, const fs::path& target, const std::string& format = {}) {
    Result<Binary> binary = read_binary(kit_, source);
    if (!binary) return binary.error();
    if (!format.empty() && binary->format != format) return Error{"it is for another processor"};
    waiting_.push_back({source, target, std::move(*binary)});
    return {};
  }

  // In the order in which the system's loader looks.
  [[nodiscard]] std::vector<fs::path> folders_for(const Part& part) {
    std::vector<fs::path> folders;
    for (const std::string& list : part.binary.search_paths) {
      add_folders(folders, list, ':', part.source.parent_path());
    }
    if (part.target == bundle_.program) program_folders_ = folders;
    folders.insert(folders.end(), program_folders_.begin(), program_folders_.end());
    if (windows()) folders.push_back(part.source.parent_path());
    add_folders(folders, wire::environment_variable(windows() ? "PATH" : "LD_LIBRARY_PATH"),
                windows() ? ';' : ':', {});
    for (const std::string& folder : kit_.library_folders) folders.push_back(native_path(folder));
    if (!windows()) folders.emplace_back("/usr/local/lib");
    return folders;
  }

  // A compiler with a C++ runtime of its own, such as conda's, names its folder in the program.
  // The system's runtime would be too old.
  [[nodiscard]] bool is_own_runtime(const std::string& library) const {
    return starts_with_any(library, {"libstdc++.", "libgcc_s."}) &&
           std::any_of(program_folders_.begin(), program_folders_.end(),
                       [&](const fs::path& folder) { return is_file(folder / library); });
  }

  Status add_needs_of(const Part& part) {
    const std::vector<fs::path> folders = folders_for(part);
    for (const std::string& needed : part.binary.needed) {
      const fs::path path = native_path(needed);
      const fs::path name = path.filename();
      if (needed == host_name_ ||
          (belongs_to_system(kit_.system, needed) && !is_own_runtime(needed)) ||
          !seen_.insert(lower_case(utf8_path(name))).second) {
        continue;
      }
      if (path.is_absolute() && !macos()) {
        return Error{utf8_path(part.source) + " needs " + needed +
                     " by its full path, which other machines lack; give that library a SONAME"};
      }
      std::vector<fs::path> candidates;
      if (path.is_absolute()) candidates.push_back(path);
      for (const fs::path& folder : folders) candidates.push_back(folder / name);
      const auto found =
          std::find_if(candidates.begin(), candidates.end(), [&](const fs::path& file) {
            return is_file(file) && add(file, library_folder() / name, part.binary.format);
          });
      if (found == candidates.end()) {
        return Error{utf8_path(part.source) + " needs " + needed +
                     ", which was not found; add its folder to " +
                     (windows() ? "PATH" : "LD_LIBRARY_PATH")};
      }
      bundle_.libraries.push_back(*found);
    }
    return {};
  }

  Status write(Part& part) const {
    Result<std::string> bytes = read_bytes(part.source);
    if (!bytes) return bytes.error();
    add_hidden_needs(part, *bytes);
    std::vector<std::string> bundled = part.binary.needed;
    std::erase_if(bundled,
                  [&](const std::string& name) { return belongs_to_system(kit_.system, name); });
    if (windows() && std::count(bundled.begin(), bundled.end(), host_name_) != 0) {
      // No tool changes what a DLL imports, so the name is overwritten where it stands.
      std::string name = utf8_path(bundle_.program);
      name.resize(host_name_.size() + 1, '\0');
      replace_every(*bytes, host_name_ + '\0', name);
    }
    const fs::path file = package_ / part.target;
    if (Status written = write_bytes(file, *bytes); !written) return written;
    std::error_code ignored;
    fs::permissions(file, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add, ignored);
    if (macos()) return move_dylibs(file, bundled, "@executable_path/lib/");
    // A library with no search path of its own uses the program's.
    if (part.binary.search_paths.empty()) return {};
    return set_search_path(kit_, file, part.target == bundle_.program ? "$ORIGIN/lib" : "$ORIGIN");
  }

  const Kit& kit_;
  const fs::path& package_;
  const Reporter& reporter_;
  std::string host_name_;
  std::vector<fs::path> program_folders_;
  std::deque<Part> waiting_;
  std::set<std::string> seen_;
  Bundle bundle_;
};

}  // namespace

bool belongs_to_system(std::string_view system, std::string_view library) {
  if (system == "Darwin") return starts_with_any(library, {"/usr/lib/", "/System/"});
  if (system == "Windows") {
    return starts_with_any(
        lower_case(library),
        {"api-ms-",   "ext-ms-",   "kernel32.", "ntdll.",    "user32.",   "gdi32.",    "shell32.",
         "advapi32.", "ole32.",    "oleaut32.", "ws2_32.",   "winmm.",    "imm32.",    "version.",
         "setupapi.", "cfgmgr32.", "bcrypt.",   "crypt32.",  "shlwapi.",  "comdlg32.", "dbghelp.",
         "msvcrt.",   "ucrtbase.", "vulkan-1.", "opengl32.", "d3d",       "dxgi.",     "dwmapi.",
         "uxtheme.",  "hid.",      "rpcrt4.",   "userenv.",  "iphlpapi.", "psapi.",    "dinput8."});
  }
  return starts_with_any(
      library,
      {// The C and C++ runtimes. A graphics driver may need a newer libstdc++ than the game does.
       "ld-linux", "ld-musl", "libc.", "libm.", "libmvec.", "libdl.", "librt.", "libpthread.",
       "libutil.", "libresolv.", "libanl.", "libstdc++.", "libgcc_s.",
       // Drivers, and what they share with the process.
       "libvulkan", "libGL", "libEGL", "libOpenGL", "libglapi", "libnvidia", "libdrm", "libgbm",
       "libasound.", "libX11.", "libX11-xcb.", "libxcb", "libXau.", "libXdmcp.", "libwayland-",
       "libz.", "libexpat."});
}

Result<Bundle> bundle_program(const Kit& kit, const fs::path& game_library, const fs::path& package,
                              std::string name, const Reporter& reporter) {
  return Bundler(kit, package, reporter).bundle(game_library, std::move(name));
}

}  // namespace vitrine::project
