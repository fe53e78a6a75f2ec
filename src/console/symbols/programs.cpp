#include "console/symbols/programs.hpp"

#include <algorithm>
#include <filesystem>
#include <list>
#include <mutex>
#include <new>
#include <set>

#include "base/paths.hpp"
#include "base/text/text.hpp"
#include "console/query/debug_fields.hpp"
#include "console/symbols/class_choice.hpp"
#include "console/symbols/widening.hpp"

namespace vitrine::symbols {
namespace {

constexpr std::size_t most_kept_schemas = 16;
constexpr std::size_t most_kept_builds = 512;
constexpr std::size_t most_kept_notes = 256;
constexpr std::size_t most_listed = 3;

// The text of a std::bitset, say, is of more use than the members that the library gave it.
bool wants_fields(const SchemaType& type) {
  return type.raw && !(type.text_offset && type.name.starts_with("std::"));
}

// No line could be written for the standard library's types or the compiler's, and one that has
// some fields or a text does not show as bytes.
bool is_worth_a_note(const SchemaType& type) {
  const std::string& name = type.name;
  return type.fields.empty() && !type.text_offset && !name.starts_with("std::") &&
         !name.starts_with("__") && name != "long double" && name != "unsigned __int128";
}

// A host loads a copy of a project's library, build/run-PID/game-N.so, which goes when the run
// ends.
std::vector<std::filesystem::path> originals_of(const std::filesystem::path& library) {
  const std::filesystem::path run = library.parent_path();
  if (!detail::utf8_path(run.filename()).starts_with("run-")) return {};
  const auto name = std::filesystem::path("game").replace_extension(library.extension());
  return {run.parent_path() / "develop" / name, run.parent_path() / "release" / name};
}

// "Health and Hunger show as bytes, because ..."
std::string note_on(std::vector<std::string> types, const std::string& cause) {
  sort_unique(types);
  const std::string line = text::printable(fields_line(types.front(), nullptr));
  const std::size_t count = types.size();
  if (count > most_listed) {
    types.resize(most_listed - 1);
    types.push_back(text::count_text(count - types.size()) + " more");
  }
  std::string note;
  for (std::size_t i = 0; i < types.size(); ++i) {
    note += (i == 0 ? "" : i + 1 == types.size() ? " and " : ", ") + text::printable(types[i]);
  }
  return note + (count == 1 ? " shows" : " show") + " as bytes, because " + cause +
         ". A class with a line such as " + line + " needs no debug information";
}

}  // namespace

class Programs::State {
 public:
  explicit State(NoteHandler on_note) : on_note_(std::move(on_note)) {}

  Snapshot with_fields(Snapshot snapshot, Widener& widener) {
    if (std::ranges::none_of(snapshot.schema->types, wants_fields) ||
        analysis::has_debug_fields(snapshot)) {
      return snapshot;
    }
    Result<Snapshot> shown = Error{"there is not enough memory"};
    try {
      std::shared_ptr<const DerivedSchema> derived = derived_for(snapshot);
      if (!derived) return snapshot;
      shown = widener.widen(snapshot, std::move(derived));
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): `shown` says so.
    }
    if (shown) return std::move(*shown);
    tell("classes show as bytes, because " + shown.error().message);
    return snapshot;
  }

  void look_first_in(std::vector<std::string> paths) {
    const std::lock_guard lock(mutex_);
    given_ = std::move(paths);
  }

  void try_again() {
    const std::lock_guard lock(mutex_);
    std::erase_if(schemas_, [](const KnownSchema& known) { return !known.complete; });
    const std::lock_guard notes_lock(notes_mutex_);
    told_.clear();
  }

  void close() {
    closed_.request_stop();
    const std::lock_guard lock(notes_mutex_);
    on_note_ = nullptr;
  }

 private:
  struct KnownSchema {
    std::shared_ptr<const Schema> stored;
    std::optional<std::string> program;            // the attachment's bytes
    std::shared_ptr<const DerivedSchema> derived;  // null if no type gained a field
    bool complete = false;                         // There was nothing to tell.
  };

  struct Reading {
    std::vector<std::shared_ptr<const Symbols>> symbols;
    std::vector<std::string> problems;
  };

  void tell(const std::string& note) {
    const std::lock_guard lock(notes_mutex_);
    if (on_note_ && told_.size() < most_kept_notes && told_.insert(note).second) on_note_(note);
  }

  std::shared_ptr<const DerivedSchema> derived_for(const Snapshot& snapshot) {
    std::optional<std::string> program;
    if (const Attachment* note = detail::find_program(snapshot)) {
      program.emplace(reinterpret_cast<const char*>(note->bytes.data()), note->bytes.size());
    }
    const std::lock_guard lock(mutex_);
    const auto known = std::ranges::find_if(schemas_, [&](const KnownSchema& one) {
      return one.program == program &&
             (one.stored == snapshot.schema || *one.stored == *snapshot.schema);
    });
    if (known != schemas_.end()) {
      known->stored = snapshot.schema;
      schemas_.splice(schemas_.begin(), schemas_, known);
    } else {
      KnownSchema fresh{snapshot.schema, std::move(program)};
      derive(fresh);
      schemas_.push_front(std::move(fresh));
      if (schemas_.size() > most_kept_schemas) schemas_.pop_back();
    }
    return schemas_.front().derived;
  }

  void derive(KnownSchema& known) {
    // Saves and the files of release 1.0 name no program, which is no fault.
    if (!known.program && given_.empty()) return;
    const Reading reading = read(known.program);
    const Schema& schema = *known.stored;
    std::map<TypeIndex, SharedLayout> classes;
    std::vector<std::string> unfound, doubtful;
    for (TypeIndex index = 0; index < schema.types.size(); ++index) {
      const SchemaType& type = schema.types[index];
      if (!wants_fields(type)) continue;
      const ClassChoice choice = choose_class(schema, index, reading.symbols);
      if (choice.layout && can_add_members(schema, index, *choice.layout)) {
        classes.emplace(index, choice.layout);
      } else if (is_worth_a_note(type)) {
        (choice.has_namesakes ? doubtful : unfound).push_back(type.name);
      }
    }
    known.complete = unfound.empty() && doubtful.empty();
    if (!unfound.empty()) {
      tell(note_on(unfound, reading.problems.empty()
                                ? "the program's debug information has no such class; compile "
                                  "every file that uses it with -g"
                                : text::join(reading.problems, "; and ")));
    }
    if (!doubtful.empty()) {
      tell(note_on(doubtful,
                   "the program has several classes of that name, and nothing shows "
                   "which is meant"));
    }
    if (classes.empty()) return;
    Result<DerivedSchema> derived = derive_schema(schema, classes);
    if (!derived) return tell("classes show as bytes, because " + derived.error().message);
    known.derived = std::make_shared<const DerivedSchema>(std::move(*derived));
  }

  Reading read(const std::optional<std::string>& program) {
    if (!program) {
      return {.problems = {"the snapshot does not say which build made it, so no program can be "
                           "trusted to fit"}};
    }
    const auto files = detail::decode_program_files(detail::text_bytes(*program));
    if (!files) return {.problems = {"the snapshot's note of its program cannot be read"}};
    check_given(*files);
    Reading reading;
    for (const ProgramFile& file : *files) {
      Result<std::shared_ptr<const Symbols>> symbols = symbols_of(file);
      if (symbols && !(*symbols)->has_types()) {
        symbols = Error{"the debug information of " + text::printable(file.path) +
                        " has no types; compile it with -g"};
      }
      if (symbols) {
        reading.symbols.push_back(*symbols);
      } else if (reading.problems.size() < most_listed &&
                 !contains(reading.problems, symbols.error().message)) {
        reading.problems.push_back(symbols.error().message);
      }
    }
    return reading;
  }

  Result<std::shared_ptr<const Symbols>> symbols_of(const ProgramFile& file) {
    if (const auto known = builds_.find(file.build_id); known != builds_.end())
      return known->second;
    if (closed_.stop_requested()) return Error{"cancelled"};
    Result<std::shared_ptr<const Symbols>> symbols =
        read_symbols(file, places_of(file), closed_.get_token());
    if (builds_.size() == most_kept_builds) builds_.clear();
    if (symbols) builds_.emplace(file.build_id, *symbols);
    return symbols;
  }

  // A library that has moved with its program is beside it.
  [[nodiscard]] std::vector<std::string> places_of(const ProgramFile& file) const {
    const std::filesystem::path recorded = detail::native_path(file.path);
    std::vector<std::string> places;
    for (const std::string& given : given_) {
      std::filesystem::path folder = detail::native_path(given);
      if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored)) {
        places.push_back(given);
        folder = folder.parent_path();
      }
      places.push_back(detail::utf8_path(folder / recorded.filename()));
      places.push_back(places.back() + ".debug");
    }
    if (!recorded.is_absolute()) return places;
    for (const std::filesystem::path& built : originals_of(recorded)) {
      places.push_back(detail::utf8_path(built));
    }
    places.push_back(file.path);
    return places;
  }

  // The user should hear of it even if the right build is found elsewhere.
  void check_given(const std::vector<ProgramFile>& files) {
    std::vector<std::string> problems;
    for (const std::string& given : given_) {
      std::error_code ignored;
      if (std::filesystem::is_directory(detail::native_path(given), ignored)) continue;
      const Result<std::string> id = read_build_id(given);
      if (id && first_with(files, &ProgramFile::build_id, *id) != nullptr) return;
      problems.push_back(id ? text::printable(given) + " is from another build than the snapshot"
                            : id.error().message);
    }
    for (const std::string& problem : problems) tell(problem + ", and is not used");
  }

  std::stop_source closed_;

  std::mutex mutex_;  // It is held while a program is read, so that none is read twice.
  std::vector<std::string> given_;
  std::map<std::string, std::shared_ptr<const Symbols>> builds_;
  std::list<KnownSchema> schemas_;  // the last to be used first

  std::mutex notes_mutex_;
  NoteHandler on_note_;
  std::set<std::string> told_;
};

Programs::Programs(NoteHandler on_note) : state_(std::make_shared<State>(std::move(on_note))) {}

void Programs::look_first_in(std::vector<std::string> paths) const {
  state_->look_first_in(std::move(paths));
}

Snapshot Programs::with_fields(Snapshot snapshot) const {
  Widener widener;
  return state_->with_fields(std::move(snapshot), widener);
}

std::shared_ptr<const recording::Recording> Programs::with_fields(
    const recording::Recording& recording) const {
  return recording.seen_through([state = state_, widener = Widener()](Snapshot snapshot) mutable {
    return state->with_fields(std::move(snapshot), widener);
  });
}

void Programs::try_again() const { state_->try_again(); }
void Programs::close() const { state_->close(); }

}  // namespace vitrine::symbols
