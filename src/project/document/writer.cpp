// Objects are written in the order of their ids. Those are random, so what two people add lands in
// different places, and moving an object in the hierarchy moves no text.
#include <algorithm>
#include <span>

#include "base/prefetch.hpp"
#include "base/text/text.hpp"
#include "project/document/body.hpp"
#include "project/document/document.hpp"
#include "project/document/fields.hpp"
#include "project/document/scanner.hpp"

namespace vitrine::document {
namespace {

constexpr std::size_t longest_list = 80;  // bytes on one line
constexpr std::size_t items_a_line = 16;

// A fixed count to a line, so that changing one item changes one line.
void append_long_list(std::string& out, std::string_view list) {
  const std::size_t per_line = list.find_first_of("([{\"", 1) == list.npos ? items_a_line : 1;
  out += '[';
  Items items(list);
  for (std::size_t count = 0; !items.done(); ++count)
    out.append(count % per_line == 0 ? "\n      " : " ").append(items.next()) += ',';
  out += "\n    ]\n";
}

void append_body(std::string& out, std::string_view body) {
  if (body.find(" = [") == body.npos) {
    out += body;
    return;
  }
  BodyReader reader(body);
  const char* done = body.data();
  for (BodyLine line; reader.next(line);) {
    if (line.value.size() <= longest_list || !line.value.starts_with('[')) continue;
    out.append(done, line.value.data());
    append_long_list(out, line.value);
    done = line.value.data() + line.value.size() + 1;
  }
  out.append(done, body.data() + body.size());
}

void append_name(std::string& out, std::string_view name) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::all_of(name.begin(), name.end(), is_plain)) {
    (out += " \"").append(name) += '"';
  } else {
    (out += ' ') += text::quote(name);
  }
}

// Most comparisons end at `start`, and so do not fetch the object.
struct ObjectById {
  explicit ObjectById(const Object& of) : object(&of) {
    for (std::size_t i = 0; i < sizeof start; ++i)
      start = start << 8 | (i < of.id.size() ? static_cast<unsigned char>(of.id[i]) : 0U);
  }
  bool operator<(const ObjectById& other) const {
    return start != other.start ? start < other.start : object->id < other.object->id;
  }

  std::uint64_t start = 0;
  const Object* object;
};

void fetch_objects_ahead(std::span<const ObjectById> objects) {
  if (objects.size() <= 12) return;
  detail::prefetch(objects[12].object, sizeof(Object));
  detail::prefetch(objects[6].object->body.data());
}

void append_object(std::string& out, const Object& object) {
  const bool part = is_part(object.id);
  out += '\n';
  append_comment(out, object.comment, "");
  (out += part ? "part " : "object ") += object.id;
  if (!object.name.empty() || (!part && object.prefab.empty())) append_name(out, object.name);
  out += '\n';
  if (!object.prefab.empty()) out.append("  prefab ").append(text::quote(object.prefab)) += '\n';
  if (!object.parent.empty()) out.append("  parent ").append(object.parent) += '\n';
  if (!part) out.append("  order ").append(number_text(object.order)) += '\n';
  if (object.removed) out += "  removed\n";
  append_body(out, object.body);
}

}  // namespace

std::string to_text(const Document& document) {
  std::vector<ObjectById> objects;
  objects.reserve(document.objects.size());
  std::size_t size = 0;
  for (const auto& [id, object] : document.objects) {
    objects.emplace_back(object);
    size += object.body.size() + object.name.size() + 64;
  }
  std::sort(objects.begin(), objects.end());

  std::string out;
  out.reserve(size);
  out += document.opening_comment;
  out += document.kind == FileKind::scene ? "vitrine scene " : "vitrine prefab ";
  out += std::to_string(format_version) + "\n";
  if (!document.resources.body.empty() || !document.resources.comment.empty()) {
    out += "\n" + document.resources.comment + "resources\n";
    append_body(out, document.resources.body);
  }
  for (std::size_t i = 0; i < objects.size(); ++i) {
    fetch_objects_ahead(std::span(objects).subspan(i));
    append_object(out, *objects[i].object);
  }
  if (!document.closing_comment.empty()) out += "\n" + document.closing_comment;
  return out;
}

}  // namespace vitrine::document
