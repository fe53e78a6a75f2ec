#include "project/document/body.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <utility>

#include "project/document/scanner.hpp"

namespace vitrine::document {
namespace {

bool needs_backticks(std::string_view type) {
  constexpr std::array<std::string_view, 8> keywords{"object", "part",   "parent",  "order",
                                                     "prefab", "remove", "removed", "resources"};
  return !is_bare_type_name(type) ||
         (type[0] >= 'o' && std::find(keywords.begin(), keywords.end(), type) != keywords.end());
}

// Each field of `upper` ends those before it that it covers.
void overlay_fields(std::vector<Field>& fields, std::vector<Field> upper) {
  std::map<std::string, std::size_t, std::less<>> last_set;
  for (Field& field : upper) {
    last_set[field.path] = fields.size();
    fields.push_back(std::move(field));
  }
  const auto is_set_later = [&](std::string_view path, std::size_t position) {
    for (std::size_t end = path.size(); end != 0 && end != path.npos;
         end = path.find_last_of(".[", end - 1)) {
      const auto found = last_set.find(path.substr(0, end));
      if (found != last_set.end() && found->second > position) return true;
    }
    return false;
  };
  std::vector<Field> kept;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!is_set_later(fields[i].path, i)) kept.push_back(std::move(fields[i]));
  }
  fields = std::move(kept);
}

}  // namespace

bool BodyReader::next(BodyLine& line) {
  if (rest_.empty()) return false;
  std::string_view text = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(text.size() + 1, rest_.size()));
  line.number = number_++;
  line.value = {};
  const bool is_field = text.starts_with("    ");
  text.remove_prefix(std::min<std::size_t>(is_field ? 4 : 2, text.size()));
  if (text.starts_with('#')) {
    line.form = BodyLine::Form::comment;
    line.name = text;
  } else if (is_field) {
    line.form = BodyLine::Form::field;
    line.name = text.substr(0, text.find(' '));
    line.value = text.substr(std::min(line.name.size() + 3, text.size()));
  } else {
    const bool removal = text.starts_with("remove ");
    line.form = removal ? BodyLine::Form::removal : BodyLine::Form::component;
    if (removal) text.remove_prefix(7);
    const std::size_t ticks = text.starts_with('`') ? 1 : 0;
    line.name = text.substr(ticks, text.find(ticks != 0 ? '`' : ' ', ticks) - ticks);
    line.value = text.substr(std::min(line.name.size() + 2 * ticks + 2, text.size()));
  }
  return true;
}

std::vector<Component> decode(std::string_view body) {
  std::vector<Component> components;
  std::string comment;
  BodyReader reader(body);
  for (BodyLine line; reader.next(line);) {
    if (line.form == BodyLine::Form::comment) {
      comment.append(line.name) += '\n';
    } else if (line.form != BodyLine::Form::field) {
      components.push_back({.type = std::string(line.name),
                            .target = std::string(line.value),
                            .removal = line.form == BodyLine::Form::removal,
                            .comment = std::exchange(comment, {})});
    } else if (!components.empty()) {
      components.back().fields.push_back(
          {std::string(line.name), std::string(line.value), std::exchange(comment, {})});
    }
  }
  return components;
}

std::string encode(std::vector<Component> components) {
  // Removals come first, so that one of a type that is also added means "start from the defaults".
  std::stable_sort(components.begin(), components.end(), [](const auto& a, const auto& b) {
    return std::tie(b.removal, a.type, a.target) < std::tie(a.removal, b.type, b.target);
  });
  std::string body;
  for (Component& component : components) {
    std::ranges::stable_sort(component.fields, {}, &Field::path);
    append_comment(body, component.comment, "  ");
    append_component(body, component.type, component.target, component.removal);
    for (const Field& field : component.fields) {
      append_comment(body, field.comment, "    ");
      append_field(body, field.path, field.value);
    }
  }
  return body;
}

void overlay(std::vector<Component>& components, std::vector<Component> upper) {
  using Key = std::pair<std::string, std::string>;
  std::multimap<Key, std::size_t> positions;
  for (std::size_t i = 0; i < components.size(); ++i)
    positions.emplace(Key(components[i].type, components[i].target), i);
  for (Component& over : upper) {
    Key key(over.type, over.target);
    auto under = positions.lower_bound(key);
    const auto is_meant = [&] {
      return under != positions.end() && under->first.first == over.type &&
             (under->first.second == over.target || (over.removal && over.target.empty()));
    };
    if (over.removal) {
      for (; is_meant(); under = positions.erase(under)) components[under->second].type.clear();
    } else if (is_meant()) {
      overlay_fields(components[under->second].fields, std::move(over.fields));
    } else {
      positions.emplace_hint(under, std::move(key), components.size());
      components.push_back(std::move(over));
    }
  }
  std::erase_if(components, [](const Component& component) { return component.type.empty(); });
}

void append_comment(std::string& out, std::string_view comment, std::string_view indent) {
  while (!comment.empty()) {
    const std::string_view line = comment.substr(0, comment.find('\n'));
    out.append(indent).append(line) += '\n';
    comment.remove_prefix(std::min(line.size() + 1, comment.size()));
  }
}

void append_component(std::string& body, std::string_view type, std::string_view target,
                      bool removal) {
  body += removal ? "  remove " : "  ";
  if (needs_backticks(type)) {
    (body += '`').append(type) += '`';
  } else {
    body += type;
  }
  if (!target.empty()) (body += " @") += target;
  body += '\n';
}

void append_field(std::string& body, std::string_view path, std::string_view value) {
  body.append("    ").append(path).append(" = ").append(value) += '\n';
}

bool covers(std::string_view outer, std::string_view inner) {
  return inner.starts_with(outer) &&
         (inner.size() == outer.size() || inner[outer.size()] == '.' || inner[outer.size()] == '[');
}

bool can_name(std::string_view written, std::string_view full) {
  if (!full.ends_with(written)) return false;
  full.remove_suffix(written.size());
  return full.empty() || full.ends_with("::");
}

std::size_t find_reference(std::string_view body, std::size_t from) {
  if (body.find('@', from) == body.npos) return body.npos;
  for (std::size_t at = from; at < body.size(); ++at) {
    const char byte = body[at];
    if (byte == '@') return at;
    if (byte != '"' && byte != '`' && byte != '#') continue;
    const char closing = byte == '#' ? '\n' : byte;
    for (++at; at < body.size() && body[at] != closing; ++at) {
      if (byte == '"' && body[at] == '\\') ++at;
    }
  }
  return body.npos;
}

}  // namespace vitrine::document
