#include "game/ecs/storage/namesakes.hpp"

#include "base/checksum.hpp"
#include "game/ecs/library_pins.hpp"
#include "game/ecs/type_catalog.hpp"
#include "game/reflect/signature_text.hpp"
#include "game/snapshot/record_layouts.hpp"
#include "game/snapshot/schema_check.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

struct Origin {
  explicit Origin(std::string_view text) {
    for (std::string_view* part : {&file, &function, &place}) {
      *part = text.substr(0, text.find('|'));
      text.remove_prefix(std::min(part->size() + 1, text.size()));
    }
  }

  std::string_view file;
  std::string_view function;
  std::string_view place;
};

// Empty for a file that the build made: what it holds can differ in the next build.
std::string source_path(const TypeKey& key) {
  std::string path = key.source_file;
  std::replace(path.begin(), path.end(), '\\', '/');
  const std::string_view name = std::string_view{path}.substr(path.rfind('/') + 1);
  const bool made = name.starts_with("cmake_pch") || name.ends_with(".h") ||
                    name.ends_with(".hpp") || name.find("-unity") != name.npos ||
                    (name.starts_with("unity_") && name.ends_with("_cxx.cxx"));
  return made ? std::string{} : path;
}

bool path_ends_with(std::string_view path, std::string_view end) {
  return path.ends_with(end) && (path == end || path[path.size() - end.size() - 1] == '/');
}

// The file's name, with as many folders as set it apart from the others' files.
std::string shortest_path(const TypeKey& key, std::span<const TypeKey* const> others) {
  const std::string path = source_path(key);
  std::size_t start = path.rfind('/') + 1;
  for (const TypeKey* other : others) {
    const std::string theirs = source_path(*other);
    while (start > 1 && theirs != path && path_ends_with(theirs, path.substr(start)))
      start = path.rfind('/', start - 2) + 1;
  }
  return path.substr(start);
}

bool agree(std::string_view first, std::string_view second) {
  return first.empty() || second.empty() || first == second;
}

bool files_agree(std::string_view first, std::string_view second) {
  return agree(first, second) || path_ends_with(first, second) || path_ends_with(second, first);
}

// A save may hold any type, so only so much of one is looked at.
void list_fields(std::span<const SchemaType> types, TypeIndex index, const std::string& path,
                 int& budget, std::vector<std::string>& fields) {
  const SchemaType& type = types[index];
  const std::size_t before = fields.size();
  if (--budget > 0 && path.size() < 256) {
    for (const SchemaField& field : type.fields) {
      if (budget > 0) list_fields(types, field.type, path + "." + field.name, budget, fields);
    }
    if (has_element_type(type.kind)) list_fields(types, type.element, path + "[]", budget, fields);
  }
  if (fields.size() == before)
    fields.push_back(path + ":" + std::to_string(static_cast<int>(type.kind)));
}

std::vector<std::string> fields_of(std::span<const SchemaType> types, TypeIndex index) {
  std::vector<std::string> fields;
  int budget = 256;
  list_fields(types, index, {}, budget, fields);
  std::sort(fields.begin(), fields.end());
  return fields;
}

bool same_fields(const Namesake& stored, const Namesake& live) {
  return stored.fields == live.fields;
}

bool share_a_field(const Namesake& stored, const Namesake& live) {
  const auto has_field = [&](const std::string& field) {
    const std::string_view path = std::string_view{field}.substr(0, field.rfind(':') + 1);
    const auto at = std::lower_bound(live.fields.begin(), live.fields.end(), path);
    return at != live.fields.end() && at->starts_with(path);
  };
  return std::any_of(stored.fields.begin(), stored.fields.end(), has_field);
}

bool origins_agree(const Namesake& stored, const Namesake& live) {
  const Origin was{stored.origin};
  const Origin is{live.origin};
  return files_agree(was.file, is.file) && agree(was.function, is.function);
}

// Pairs off by the surest sign first. A sign counts only where it points one way from both sides.
class NamesakeMatcher {
 public:
  NamesakeMatcher(std::span<const Namesake> stored, std::span<const Namesake> live)
      : stored_(stored), live_(live), matches_(stored.size()), taken_(live.size()) {}

  std::vector<NamesakeMatch> run() {
    using Type = const Namesake&;
    const auto former_name = [](Type live) { return live.key->options->renamed_from; };
    pair_off([](Type was, Type is) {
      return was.origin == is.origin && without_number(was.name) == is.name;
    });
    pair_off([](Type was, Type is) {
      const Origin origin{was.origin};
      return !origin.file.empty() && origin.place.empty() && !Origin{is.origin}.file.empty() &&
             origins_agree(was, is);
    });
    pair_off([&](Type was, Type is) { return former_name(is) == was.name; });
    pair_off([&](Type was, Type is) { return former_name(is) == without_number(was.name); });
    pair_off([](Type was, Type is) { return origins_agree(was, is) && same_fields(was, is); });
    pair_off([](Type was, Type is) { return origins_agree(was, is) && share_a_field(was, is); });
    // It moved to another file, and its fields had set it apart all along.
    pair_off([&](Type was, Type is) {
      const auto alike = [&](Type other) { return same_fields(other, is); };
      return same_fields(was, is) && stored_.size() > 1 && stored_.size() <= 256 &&
             std::count_if(stored_.begin(), stored_.end(), alike) == 1;
    });
    if (stored_.size() == 1 && live_.size() == 1) pair_off(origins_agree);

    for_each_open_pair([&](std::size_t was, std::size_t is) {
      if (share_a_field(stored_[was], live_[is])) matches_[was].suspects.push_back(live_[is].key);
    });
    return std::move(matches_);
  }

 private:
  template <class F>
  void for_each_open_pair(F visit) {
    for (std::size_t was = 0; was < stored_.size(); ++was) {
      for (std::size_t is = 0; is < live_.size() && matches_[was].key == nullptr; ++is) {
        if (!taken_[is]) visit(was, is);
      }
    }
  }

  template <class F>
  void pair_off(F fits) {
    std::vector<int> choices(stored_.size());
    std::vector<int> claims(live_.size());
    std::vector<std::size_t> choice(stored_.size());
    for_each_open_pair([&](std::size_t was, std::size_t is) {
      if (!fits(stored_[was], live_[is])) return;
      ++choices[was];
      ++claims[is];
      choice[was] = is;
    });
    for (std::size_t was = 0; was < stored_.size(); ++was) {
      if (choices[was] != 1 || claims[choice[was]] != 1) continue;
      matches_[was].key = live_[choice[was]].key;
      taken_[choice[was]] = true;
    }
  }

  std::span<const Namesake> stored_;
  std::span<const Namesake> live_;
  std::vector<NamesakeMatch> matches_;
  std::vector<bool> taken_;
};

}  // namespace

std::string_view without_number(std::string_view name) {
  if (!name.ends_with(')')) return name;
  const std::size_t open = name.find_last_not_of("0123456789", name.size() - 2);
  const bool numbered =
      open != name.npos && open + 2 < name.size() && name.substr(0, open + 1).ends_with(" (");
  return numbered ? name.substr(0, open - 1) : name;
}

bool are_namesakes(const TypeKey& first, const TypeKey& second) {
  return &first != &second && (first.type().name.find("(anonymous)") != std::string_view::npos ||
                               LibraryPins::library_of(&first) == LibraryPins::library_of(&second));
}

std::string origin_of(const TypeKey& key, std::span<const TypeKey* const> others) {
  const std::string path = source_path(key);
  const std::string function = reflect::functions_in_signature(key.signature);
  const auto is_beside = [&](const TypeKey* other) {
    return other != &key && other->type().name == key.type().name && source_path(*other) == path &&
           reflect::functions_in_signature(other->signature) == function;
  };
  std::string origin = shortest_path(key, others) + "|" + function;
  if (!path.empty() && std::none_of(others.begin(), others.end(), is_beside)) return origin;
  const auto place =
      std::count_if(std::find(others.begin(), others.end(), &key), others.end(), is_beside);
  return origin + "|" + std::to_string(place + 1) + "|" +
         std::to_string(TypeCatalog::build_of(key));
}

std::uint64_t identity_hash(const SchemaComponent& component) {
  const std::string_view name =
      component.role == Role::tag ? component.name : without_number(component.name);
  std::uint64_t hash =
      hash_bytes(std::as_bytes(std::span{name}), static_cast<std::uint64_t>(component.role));
  if (component.origin.empty()) return hash;
  const Origin origin{component.origin};
  for (const std::string_view part : {origin.file, origin.function, origin.place})
    hash = hash_bytes(std::as_bytes(std::span{part}), hash);
  return hash;
}

Namesake Namesake::stored(const Schema& schema, const SchemaComponent& component) {
  return {component.name, component.origin, fields_of(schema.types, component.type)};
}

Namesake Namesake::stand_in(std::string_view name, std::string_view origin, const TypeInfo& type) {
  RecordLayouts layouts{SnapshotText::none};
  const TypeIndex index = layouts.add(type);
  return {std::string{name}, std::string{origin}, fields_of(layouts.types(), index)};
}

Namesake Namesake::live(const TypeKey& key, std::span<const TypeKey* const> others) {
  Namesake namesake = stand_in(key.type().name, origin_of(key, others), key.type());
  namesake.key = &key;
  return namesake;
}

std::vector<NamesakeMatch> match_namesakes(std::span<const Namesake> stored,
                                           std::span<const Namesake> live) {
  return NamesakeMatcher{stored, live}.run();
}

std::string explain_doubt(std::string_view name, std::string_view origin,
                          const NamesakeMatch& match) {
  std::string text = "several types have had this name, and nothing shows whether the saved one";
  if (const Origin was{origin}; !was.file.empty()) text.append(", from ").append(was.file) += ",";
  for (const TypeKey* suspect : match.suspects) {
    const std::string file = shortest_path(*suspect, match.suspects);
    text += suspect == match.suspects.front() ? " is " : " or ";
    text += file.empty() ? "one in the program" : "the one in " + file;
  }
  return text + ". Give each a name of its own, and set ComponentOptions::renamed_from to \"" +
         std::string{name} + "\" on the one that these values belong to";
}

}  // namespace vitrine::detail::inline ecs
