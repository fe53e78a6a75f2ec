#include "project/build/binary.hpp"

#include <sstream>

#include "project/build/process.hpp"

namespace vitrine::project {
namespace {

struct BinaryTool {
  const char* name;
  const char* package;
  std::string known_path;  // where it was when the engine was built
};

// Gives the lines that it printed.
Result<std::vector<std::string>> ask_tool(const BinaryTool& tool, std::vector<std::string> words,
                                          const fs::path& file) {
  const bool known = is_file(native_path(tool.known_path));
  words.insert(words.begin(), known ? tool.known_path : find_program(tool.name));
  if (words[0].empty()) {
    return Error{std::string("packaging needs the program ") + tool.name +
                 ", which is not on PATH; install " + tool.package};
  }
  words.push_back(utf8_path(file));
  std::vector<std::string> lines;
  const Status ran = run_tool({.command = words, .environment = {{"LC_ALL", "C"}}}, {},
                              [&](const std::string& line) { lines.push_back(line); });
  if (ran) return lines;
  return Error{utf8_path(file) + ": " + ran.error().message +
               (lines.empty() ? "" : " (" + lines.back() + ")")};
}

}  // namespace

Result<Binary> read_binary(const Kit& kit, const fs::path& file) {
  const auto lines = ask_tool({"objdump", "binutils", kit.objdump}, {"-p"}, file);
  if (!lines) return lines.error();
  constexpr std::string_view format_mark = "file format ";
  Binary binary;
  std::string command;  // Mach-O's load command, which the following lines belong to
  for (const std::string& line : *lines) {
    std::istringstream words(line);
    std::string key;
    std::string value;
    if (words >> key && key == "DLL") words >> key;
    std::getline(words >> std::ws, value);
    value = value.substr(0, value.rfind(" (offset "));
    const std::size_t format = binary.format.empty() ? line.rfind(format_mark) : line.npos;
    if (format != line.npos) binary.format = line.substr(format + format_mark.size());
    if (key == "cmd") command = value;
    const bool loads_dylib = command.ends_with("_DYLIB") && command != "LC_ID_DYLIB";
    if (key == "NEEDED" || key == "Name:" || (key == "name" && loads_dylib))
      binary.needed.push_back(value);
    if (key == "RPATH" || key == "RUNPATH" || (key == "path" && command == "LC_RPATH"))
      binary.search_paths.push_back(value);
  }
  return binary;
}

Status set_search_path(const Kit& kit, const fs::path& file, const std::string& path) {
  const auto ran = ask_tool({"patchelf", "patchelf", kit.patchelf},
                            {"--force-rpath", "--set-rpath", path}, file);
  return ran ? Status{} : ran.error();
}

Status move_dylibs(const fs::path& file, const std::vector<std::string>& dylibs,
                   const std::string& folder) {
  if (dylibs.empty()) return {};
  constexpr const char* package = "Xcode's command line tools";
  std::vector<std::string> changes;
  for (const std::string& dylib : dylibs)
    changes.insert(changes.end(),
                   {"-change", dylib, folder + utf8_path(native_path(dylib).filename())});
  auto ran = ask_tool({"install_name_tool", package}, changes, file);
  // The change has broken its signature.
  if (ran) ran = ask_tool({"codesign", package}, {"--force", "--sign", "-"}, file);
  return ran ? Status{} : ran.error();
}

}  // namespace vitrine::project
