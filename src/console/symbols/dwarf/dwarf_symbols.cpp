// Finds the file with a build's DWARF, and reads the classes in it. libdw never uses the network:
// only libdwfl, which this does not call, knows debuginfod.
//
// A program has thousands of classes, but each one in a schema went through
// vitrine::detail::describe_type<T>(). So the entries of that function lead straight to the right
// ones, and a class that only shares a name with one is never looked at.
#include <elfutils/libdwelf.h>

#include <filesystem>
#include <map>
#include <set>

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "console/symbols/dwarf/elf_file.hpp"
#include "console/symbols/dwarf/layout_reader.hpp"
#include "console/symbols/symbols.hpp"
#include "game/reflect/signature_text.hpp"

namespace vitrine::symbols {
namespace {

namespace fs = std::filesystem;

const fs::path system_debug_folder = "/usr/lib/debug";

class DwarfSymbols final : public Symbols {
 public:
  [[nodiscard]] bool has_types() const override { return has_types_; }
  [[nodiscard]] std::span<const ClassDefinition> classes_named(
      std::string_view name) const override {
    const auto found = classes_.find(name);
    return found != classes_.end() ? found->second : std::span<const ClassDefinition>();
  }
  [[nodiscard]] std::vector<std::string_view> longer_names(std::string_view name) const override {
    std::vector<std::string_view> names;
    const std::string_view start = name.substr(0, name.find('<'));
    for (auto one = classes_.lower_bound(start);
         one != classes_.end() && one->first.starts_with(start); ++one) {
      if (reflect::lacks_only_last_arguments(name, one->first)) names.emplace_back(one->first);
    }
    return names;
  }

  void read_unit(const Entry& unit) {
    TypeNames names;
    LayoutReader layouts(names, pool_);
    for (const Entry& function : describing_functions(unit)) {
      const std::vector<Entry> parameters = template_parameters(function);
      std::optional<Entry> alias;
      const std::optional<Entry> type =
          parameters.empty() ? std::nullopt : parameters[0].type(&alias);
      has_types_ |= type.has_value();
      SharedLayout layout = type && type->is_class() ? layouts.read(*type) : nullptr;
      if (!layout) continue;
      const auto [spellings, is_local] =
          names.spellings(type->name().empty() ? alias.value_or(*type) : *type);
      ClassDefinition definition{std::move(layout), is_local};
      if (is_local) {
        definition.source_file = (fs::path(unit.text(DW_AT_comp_dir)) / unit.name()).native();
        definition.function = names.function_around(*type);
      }
      for (const std::string& name : spellings) {
        if (!contains(classes_[name], definition)) classes_[name].push_back(definition);
      }
    }
  }

 private:
  // dwz moves what several units share into partial ones, which they import.
  std::vector<Entry> describing_functions(const Entry& unit) {
    std::vector<Entry> functions;
    std::vector<Entry> units{unit};
    const auto is_namespace = [](const Entry& entry, std::string_view name) {
      return entry.tag() == DW_TAG_namespace && entry.name() == name;
    };
    while (!units.empty()) {
      const Entry next = units.back();
      units.pop_back();
      if (!visited_.insert(next.address()).second) continue;
      for (const Entry& outer : next.children()) {
        if (outer.tag() == DW_TAG_imported_unit) {
          if (const auto imported = outer.follow(DW_AT_import)) units.push_back(*imported);
        }
        if (!is_namespace(outer, "vitrine")) continue;
        for (const Entry& inner : outer.children()) {
          if (!is_namespace(inner, "detail")) continue;
          for (const Entry& entry : inner.children()) {
            if (entry.name().starts_with("describe_type<")) functions.push_back(entry);
          }
        }
      }
    }
    return functions;
  }

  std::map<std::string, std::vector<ClassDefinition>, std::less<>> classes_;
  bool has_types_ = false;
  LayoutPool pool_;
  std::set<const void*> visited_;
};

std::string by_build_id(const fs::path& folder, const std::string& build_id) {
  const std::string digits = text::lower_case(text::hex_text(detail::text_bytes(build_id)));
  return folder / ".build-id" / digits.substr(0, 2) / (digits.substr(2) + ".debug");
}

// Where GDB looks for the debug file of a stripped program.
std::vector<std::string> debug_files_of(const ElfFile& stripped) {
  std::error_code ignored;
  const fs::path folder = fs::canonical(stripped.path(), ignored).parent_path();
  fs::path name = fs::path(stripped.debug_link()).filename();
  if (name.empty()) name = fs::path(stripped.path()).filename() += ".debug";
  return {folder / name, folder / ".debug" / name,
          system_debug_folder / folder.relative_path() / name,
          by_build_id(folder, stripped.build_id())};
}

Result<std::unique_ptr<ElfFile>> open_build(const std::string& path, const std::string& build_id) {
  Result<std::unique_ptr<ElfFile>> file = ElfFile::open(path);
  if (!file || (*file)->build_id() == build_id) return file;
  return Error{text::printable(path) + " is from another build"};
}

Result<std::unique_ptr<ElfFile>> find_debug_file(const std::string& build_id,
                                                 std::span<const std::string> paths) {
  Error absent{"its file is not known"};
  std::optional<Error> stripped;
  for (const std::string& path : paths) {
    Result<std::unique_ptr<ElfFile>> file = open_build(path, build_id);
    if (!file) {
      absent = file.error();
      continue;
    }
    if ((*file)->debug_information() != nullptr) return file;
    stripped = {text::printable(path) + " has no debug information: it is stripped, or was built " +
                "without -g"};
    for (const std::string& other : debug_files_of(**file)) {
      Result<std::unique_ptr<ElfFile>> separate = ElfFile::open(other);
      if (!separate) continue;
      if ((*separate)->build_id() != build_id) {
        stripped = {text::printable(path) + " is stripped, and " + text::printable(other) +
                    " is from another build"};
      } else if ((*separate)->debug_information() != nullptr) {
        return separate;
      }
    }
  }
  Result<std::unique_ptr<ElfFile>> kept =
      open_build(by_build_id(system_debug_folder, build_id), build_id);
  if (kept && (*kept)->debug_information() != nullptr) return kept;
  return stripped.value_or(absent);
}

// The file that dwz makes for several programs, or null if there is none. It is opened here since
// libdw would open whatever is named, and not check its build.
Result<std::unique_ptr<ElfFile>> open_shared_part(ElfFile& file) {
  const char* name = nullptr;
  const void* id = nullptr;
  const ssize_t size = dwelf_dwarf_gnu_debugaltlink(file.debug_information(), &name, &id);
  if (size == 0) return std::unique_ptr<ElfFile>();
  if (size < 0) return Error{text::printable(file.path()) + " has damaged debug information"};
  std::error_code ignored;
  const std::string path = fs::canonical(file.path(), ignored).parent_path() / name;
  return find_debug_file({static_cast<const char*>(id), static_cast<std::size_t>(size)},
                         {&path, 1});
}

// With -gsplit-dwarf a unit's types are in a file of their own, which libdw opens and checks.
bool names_only_regular_files(const Entry& skeleton, const std::string& program) {
  std::string_view name = skeleton.text(DW_AT_dwo_name);
  if (name.empty()) name = skeleton.text(DW_AT_GNU_dwo_name);
  std::error_code ignored;
  const fs::path beside = fs::canonical(program, ignored).parent_path();
  return std::ranges::all_of(
      std::array{beside / name, beside / skeleton.text(DW_AT_comp_dir) / name},
      [&](const fs::path& path) {
        return !fs::exists(path, ignored) ||
               (fs::is_regular_file(path, ignored) && fs::file_size(path, ignored) != 0);
      });
}

}  // namespace

Result<std::shared_ptr<const Symbols>> read_symbols(const ProgramFile& wanted,
                                                    std::span<const std::string> paths,
                                                    const std::stop_token& stop) {
  if (wanted.build_id.empty()) {
    return Error{text::printable(wanted.path) + " has no build id by which to check its debug " +
                 "information; link it with -Wl,--build-id"};
  }
  std::unique_ptr<ElfFile> shared_part;  // It must outlast the other.
  const Result<std::unique_ptr<ElfFile>> file = find_debug_file(wanted.build_id, paths);
  if (!file) return file.error();
  Dwarf* const dwarf = (*file)->debug_information();
  Result<std::unique_ptr<ElfFile>> part = open_shared_part(**file);
  if (!part) return part.error();
  shared_part = std::move(*part);
  if (shared_part) dwarf_setalt(dwarf, shared_part->debug_information());

  const auto symbols = std::make_shared<DwarfSymbols>();
  Dwarf_CU* unit = nullptr;
  std::uint8_t sort = 0;
  Dwarf_Die root;
  int end = 0;
  while ((end = dwarf_get_units(dwarf, unit, &unit, nullptr, &sort, &root, nullptr)) == 0) {
    if (stop.stop_requested()) return Error{"cancelled"};
    if (sort == DW_UT_skeleton) {
      if (!names_only_regular_files(Entry(root), (*file)->path())) continue;
      dwarf_cu_info(unit, nullptr, nullptr, nullptr, &root, nullptr, nullptr, nullptr);
    } else if (sort != DW_UT_compile) {
      continue;
    }
    if (root.addr != nullptr) symbols->read_unit(Entry(root));
  }
  if (end < 0 && unit != nullptr) {
    return Error{text::printable((*file)->path()) + " has damaged debug information"};
  }
  return std::shared_ptr<const Symbols>(symbols);
}

Result<std::string> read_build_id(const std::string& path) {
  const Result<std::unique_ptr<ElfFile>> file = ElfFile::open(path);
  if (!file) return file.error();
  return (*file)->build_id();
}

}  // namespace vitrine::symbols
