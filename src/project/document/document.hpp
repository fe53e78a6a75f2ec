// A scene or prefab file as plain data (docs/scenes.md). It knows no types: a component is a name
// and its fields are text, so nothing in a file is lost for being unknown.
#pragma once

#include <vitrine/status.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace vitrine::document {

inline constexpr std::size_t max_file_bytes = 512'000'000;
inline constexpr std::size_t max_objects = 4'000'000;  // with all that prefabs bring
inline constexpr std::size_t max_prefab_objects = 250'000;
inline constexpr std::uint64_t max_expanded_bytes = 4'000'000'000;
inline constexpr std::size_t max_path_length = 1024;  // of a field, and of a prefab
inline constexpr std::size_t max_id_length = 64;
inline constexpr int max_value_nesting = 256;
inline constexpr std::size_t max_prefab_nesting = 16;

// "k3x9w2mfa7", or "k3x9w2mfa7/gun" for a part: the object `gun` of the prefab that k3x9w2mfa7 is
// an instance of.
using ObjectId = std::string;

struct IdHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view id) const { return std::hash<std::string_view>{}(id); }
};
template <class T>
using IdMap = std::unordered_map<ObjectId, T, IdHash, std::equal_to<>>;

[[nodiscard]] inline bool is_part(std::string_view id) { return id.find('/') != id.npos; }
// The instance that a part belongs to. Any other object owns itself.
[[nodiscard]] inline std::string_view owner_of(std::string_view id) {
  return id.substr(0, id.find('/'));
}

// Where an object stood in its file, for messages. All zero for one that has been edited since.
struct SourceLines {
  std::uint32_t header = 0;
  std::uint32_t body = 0;
  std::vector<std::uint32_t> scattered;  // One for each line of the body, unless they follow on.

  [[nodiscard]] std::uint32_t of(std::size_t body_line) const;
};

// An object, or what an instance changes about one of its parts.
struct Object {
  ObjectId id;
  std::string name;  // If empty on an instance or a part, the prefab's.
  ObjectId parent;
  double order = 0;  // Among its siblings; ids break ties.
  std::string prefab;
  bool removed = false;  // A part that this instance does without.
  // Its components, as the canonical lines of the file: see body.hpp. One string, and not a tree,
  // is what lets 100,000 objects load quickly.
  std::string body;
  std::string comment;
  SourceLines lines;

  bool operator==(const Object& other) const;  // Lines do not count.
};

enum class FileKind : std::uint8_t { scene, prefab };

struct Document {
  FileKind kind = FileKind::scene;
  std::string file;  // How messages name it.
  std::string opening_comment;
  std::string closing_comment;
  Object resources;  // Its id is empty, and each of its components is a resource.
  IdMap<Object> objects;

  // An empty id finds the resources.
  [[nodiscard]] const Object* find(std::string_view id) const;
  // Adds or replaces.
  void put(Object object);

  bool operator==(const Document& other) const;  // Names of files do not count.
};

// One that `document` does not have.
[[nodiscard]] ObjectId random_id(const Document& document, std::mt19937_64& random);

// `file` names the text in messages.
Result<Document> parse(std::string_view text, std::string_view file);
[[nodiscard]] std::string to_text(const Document& document);

// `text` as parse() will read it, or why it would be refused.
Result<Document> read_back(std::string_view text, std::string_view file);

// `path` is relative to `folder`.
Result<Document> read_document(const std::string& folder, std::string_view path);

// "scenes/main.scene:12: ", or with the object's id if its line is not known.
[[nodiscard]] std::string place_of(const Document& document, const Object& object,
                                   std::uint32_t line);

}  // namespace vitrine::document
