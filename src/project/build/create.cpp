#include "project/build/create.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/letters.hpp"
#include "project/build/files.hpp"
#include "project/document/project.hpp"

namespace vitrine::project {
namespace {

using Contents = std::map<fs::path, std::string>;

// templates/every holds what all templates share, and each `shared` what both languages do.
Result<Contents> template_contents(const Kit& kit, const NewProject& wanted) {
  Contents contents;
  for (const std::string& name : {std::string("every"), wanted.from}) {
    for (const char* layer : {"shared", wanted.language == Language::lua ? "lua" : "cpp"}) {
      const fs::path folder = native_path(kit.templates) / name / layer;
      if (!is_taken(folder)) continue;
      const Result<std::vector<fs::path>> files = files_below(folder);
      if (!files) return files.error();
      for (const fs::path& file : *files) {
        Result<std::string> bytes = read_bytes(folder / file);
        if (!bytes) return bytes.error();
        const bool hidden = file == "gitignore" || file == "clangd";
        contents[hidden ? fs::path(".") += file : file] = std::move(*bytes);
      }
    }
  }
  return contents;
}

Status check_is_free(const fs::path& folder) {
  if (!is_taken(folder)) return {};
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    if (is_hidden(at->path())) continue;
    return Error{utf8_path(folder) + " is not empty (it holds " + utf8_path(at->path().filename()) +
                 "); name a new folder"};
  }
  if (error) return Error{utf8_path(folder) + ": " + error.message() + "; name a new folder"};
  return {};
}

// Half a project would not run, and would stand in the way of the next try.
Status write_all_or_nothing(const fs::path& folder, const Contents& contents) {
  std::set<fs::path, std::greater<>> made;  // each before the folder that it is in
  const auto note = [&](fs::path path) {
    while (!is_taken(path) && made.insert(path).second) path = path.parent_path();
  };
  note(folder / "assets");
  Status written = make_folder(folder / "assets");
  for (const auto& [file, bytes] : contents) {
    if (!written || is_taken(folder / file)) continue;
    note(folder / file);
    written = write_bytes(folder / file, bytes);
  }
  if (written) return written;
  std::error_code ignored;
  for (const fs::path& path : made) fs::remove(path, ignored);
  return written;
}

struct SourceNames {
  std::string snake;  // enemy_spawner
  std::string camel;  // EnemySpawner
};

Result<SourceNames> source_names(const std::string& name) {
  SourceNames names;
  char before = ' ';
  for (const char letter : name) {
    const bool after_gap = before == ' ' || before == '_' || before == '-';
    const bool starts_word = after_gap || (text::is_upper(letter) && !text::is_upper(before));
    before = letter;
    if (letter == ' ' || letter == '_' || letter == '-') continue;
    if (!text::is_letter(letter) && (!text::is_digit(letter) || names.snake.empty())) {
      return Error{"\"" + name + "\" cannot be a name in code: start with a letter, and use only " +
                   "A to Z, digits and spaces"};
    }
    if (starts_word && !names.snake.empty()) names.snake += '_';
    names.snake += text::lower_letter(letter);
    names.camel += starts_word ? text::upper_letter(letter) : letter;
  }
  if (names.snake.empty()) return Error{"the new file needs a name"};
  return names;
}

struct EditedFile {
  fs::path path;
  std::string text;
};

// The file with VITRINE_GAME, including the new header and calling its add_ function first.
Result<EditedFile> entry_point_with(const fs::path& sources, const std::string& snake) {
  constexpr std::string_view opening = "\nVITRINE_GAME(";
  const Result<std::vector<fs::path>> files = files_below(sources, is_hidden);
  for (const fs::path& file : files ? *files : std::vector<fs::path>{}) {
    Result<std::string> text = read_bytes(sources / file);
    const std::size_t macro = text ? text->find(opening) : std::string::npos;
    if (macro == std::string::npos) continue;
    const std::size_t name = macro + opening.size();
    const std::size_t close = text->find(')', name);
    const std::size_t body = text->find('{', close);
    if (body == std::string::npos) continue;
    const std::string newline = text->find("\r\n") == std::string::npos ? "\n" : "\r\n";
    text->insert(body + 1,
                 newline + "  add_" + snake + "(" + text->substr(name, close - name) + ");");
    const std::size_t include = text->rfind("#include", macro);
    text->insert(include == std::string::npos ? macro + 1 : text->find('\n', include) + 1,
                 "#include \"" + snake + ".hpp\"" + newline);
    return EditedFile{sources / file, std::move(*text)};
  }
  return Error{"no file in " + utf8_path(sources) +
               " has a VITRINE_GAME to add it to; in a project without C++, choose Lua"};
}

}  // namespace

std::vector<Template> templates() {
  return {{"empty", "A camera, a light and a cube"},
          {"2d", "Bricks: a paddle, a ball and a wall to break"},
          {"3d", "Gems: roll a ball around an island and collect them"}};
}

Status create_project(const Kit& kit, const NewProject& wanted) {
  const std::vector<Template> known = templates();
  if (std::ranges::none_of(known, [&](const Template& one) { return one.name == wanted.from; })) {
    return Error{"there is no template \"" + wanted.from + "\"; choose empty, 2d or 3d"};
  }
  if (wanted.folder.empty()) return Error{"the new project needs a folder"};
  const fs::path folder = full_path(wanted.folder);
  if (Status free = check_is_free(folder); !free) return free;

  Result<Contents> contents = template_contents(kit, wanted);
  if (!contents) return contents.error();
  std::string& settings = (*contents)[document::project_file_name];
  Result<document::Project> project =
      document::parse_project(settings, kit.templates + "/" + wanted.from);
  if (!project) return project.error();
  project->name = wanted.name.empty() ? utf8_path(folder.filename()) : wanted.name;
  settings = document::to_text(*project);

  return write_all_or_nothing(folder, *contents);
}

Result<std::string> create_source(const Kit& kit, const NewSource& wanted) {
  const Result<fs::path> folder = project_folder(wanted.folder);
  if (!folder) return folder.error();
  const Result<SourceNames> names = source_names(wanted.name);
  if (!names) return names.error();

  const bool lua = wanted.language == Language::lua || wanted.kind == SourceKind::script;
  const std::string ending = lua ? ".lua" : ".hpp";
  const fs::path target = *folder / (lua ? "scripts" : "src") / (names->snake + ending);
  if (is_taken(target)) return Error{utf8_path(target) + " exists already; choose another name"};

  const char* kind = wanted.kind == SourceKind::component ? "component"
                     : wanted.kind == SourceKind::system  ? "system"
                                                          : "script";
  Result<std::string> text = read_bytes(native_path(kit.templates) / "sources" / (kind + ending));
  if (!text) return text.error();
  replace_every(*text, "NewName", names->camel);
  replace_every(*text, "new_name", names->snake);

  std::optional<EditedFile> entry_point;
  if (!lua) {
    Result<EditedFile> edited = entry_point_with(*folder / "src", names->snake);
    if (!edited) return edited.error();
    entry_point = std::move(*edited);
  }
  Status written = write_bytes(target, *text);
  if (written && entry_point) written = write_bytes(entry_point->path, entry_point->text);
  if (!written) {
    std::error_code ignored;
    fs::remove(target, ignored);
    return written.error();
  }
  return utf8_path(target);
}

}  // namespace vitrine::project
