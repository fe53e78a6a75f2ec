// An object's components. Object::body holds them as the canonical lines of the file:
//
//   "  remove Collider\n  Transform\n    position = (0, 1, 0)\n  Likes @bob\n"
//
// BodyReader walks those lines without allocating. To change them, decode, edit and encode.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::document {

struct BodyLine {
  enum class Form : std::uint8_t { component, removal, field, comment };

  Form form = Form::comment;
  std::string_view name;   // A type's name, a field's path, or the comment.
  std::string_view value;  // A field's value, or a relation's target.
  std::size_t number = 0;  // Within the body, from 0.
};

class BodyReader {
 public:
  explicit BodyReader(std::string_view body) : rest_(body) {}

  bool next(BodyLine& line);
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  std::size_t number_ = 0;
};

struct Field {
  std::string path;   // "position", "bounds.min.x", "items[2]"
  std::string value;  // canonical text
  std::string comment;
};

struct Component {
  std::string type;
  std::string target;    // Of a relation.
  bool removal = false;  // It takes away what the prefab has.
  std::vector<Field> fields;
  std::string comment;
};

[[nodiscard]] std::vector<Component> decode(std::string_view body);
// Sorts them first.
[[nodiscard]] std::string encode(std::vector<Component> components);

// Lays `upper` over `components`, as an instance's lines lie over its prefab's. Both must spell
// types alike.
void overlay(std::vector<Component>& components, std::vector<Component> upper);

// The steps of encode(), for those who have their lines in order already.
void append_comment(std::string& out, std::string_view comment, std::string_view indent);
void append_component(std::string& body, std::string_view type, std::string_view target,
                      bool removal);
void append_field(std::string& body, std::string_view path, std::string_view value);

// Whether setting `outer` also sets `inner`: "a" covers "a", "a.b" and "a[0]".
[[nodiscard]] bool covers(std::string_view outer, std::string_view inner);
// Whether a file that says `written` can mean the type `full`: namespaces may be left out.
[[nodiscard]] bool can_name(std::string_view written, std::string_view full);

// Of the next @ that starts a reference. `from` must not lie within a string or a comment.
[[nodiscard]] std::size_t find_reference(std::string_view body, std::size_t from);

// Calls rename(id) for each object that the body refers to, and puts the result in its place.
// An empty one, which suits only a field, makes it none.
template <class F>
std::string rename_references(std::string_view body, F rename) {
  std::string renamed;
  std::size_t done = 0;
  for (std::size_t at; (at = find_reference(body, done)) != body.npos;) {
    const std::size_t end = body.find_first_of(",)]}\n", at);
    const std::string id(rename(body.substr(at + 1, end - at - 1)));
    renamed.append(body.substr(done, at - done)).append(id.empty() ? "none" : "@").append(id);
    done = end == body.npos ? body.size() : end;
  }
  renamed += body.substr(done);
  return renamed;
}

}  // namespace vitrine::document
