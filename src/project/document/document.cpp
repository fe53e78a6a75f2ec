#include "project/document/document.hpp"

#include <tuple>

#include "project/document/text_file.hpp"

namespace vitrine::document {

std::uint32_t SourceLines::of(std::size_t body_line) const {
  if (body_line < scattered.size()) return scattered[body_line];
  return body == 0 ? 0 : body + static_cast<std::uint32_t>(body_line);
}

bool Object::operator==(const Object& other) const {
  const auto parts = [](const Object& o) {
    return std::tie(o.id, o.name, o.parent, o.order, o.prefab, o.removed, o.body, o.comment);
  };
  return parts(*this) == parts(other);
}

bool Document::operator==(const Document& other) const {
  const auto parts = [](const Document& d) {
    return std::tie(d.kind, d.opening_comment, d.closing_comment, d.resources, d.objects);
  };
  return parts(*this) == parts(other);
}

const Object* Document::find(std::string_view id) const {
  if (id.empty()) return &resources;
  const auto found = objects.find(id);
  return found != objects.end() ? &found->second : nullptr;
}

void Document::put(Object object) {
  Object& slot = object.id.empty() ? resources : objects[object.id];
  slot = std::move(object);
}

ObjectId random_id(const Document& document, std::mt19937_64& random) {
  // Fifty bits, with no vowels to spell words.
  constexpr std::string_view digits = "0123456789bcdfghjklmnpqrstvwxyz_";
  for (;;) {
    ObjectId id;
    for (std::uint64_t bits = random(); id.size() < 10; bits >>= 5) id += digits[bits & 31];
    if (id.find('_') == id.npos && !document.objects.contains(id)) return id;
  }
}

Result<Document> read_document(const std::string& folder, std::string_view path) {
  const Result<TextFile> file = read_text_file(join_path(folder, path));
  if (!file) return file.error();
  return parse(file->text, path);
}

Result<Document> read_back(std::string_view text, std::string_view file) {
  Result<Document> document = parse(text, file);
  return document ? std::move(document) : not_written(file, document.error().message);
}

std::string place_of(const Document& document, const Object& object, std::uint32_t line) {
  if (line != 0) return document.file + ":" + std::to_string(line) + ": ";
  return document.file + (object.id.empty() ? ", resources" : ", object " + object.id) + ": ";
}

}  // namespace vitrine::document
