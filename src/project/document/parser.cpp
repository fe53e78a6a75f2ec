// Reads a scene or prefab in one pass. A file that Vitrine wrote is in canonical order, and its
// lines go straight into the objects' bodies; only an object that was typed in another order is
// taken apart and sorted.
#include <algorithm>
#include <cmath>
#include <new>
#include <span>
#include <tuple>
#include <utility>

#include "base/file_names.hpp"
#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "project/document/body.hpp"
#include "project/document/document.hpp"
#include "project/document/scanner.hpp"

namespace vitrine::document {
namespace {

bool is_valid_id(std::string_view id) {
  for (;;) {
    const std::string_view first = owner_of(id);
    if (first.empty() || first.size() > max_id_length) return false;
    if (first.size() == id.size()) return true;
    id.remove_prefix(first.size() + 1);
  }
}

std::string id_from_name(std::string_view name) {
  std::string id;
  for (const char byte : text::lower_case(name.substr(0, 40))) {
    const bool kept = is_name_byte(byte) && static_cast<unsigned char>(byte) < 0x80;
    if (kept || !id.ends_with('_')) id += kept ? byte : '_';
  }
  return id.empty() ? "object" : id;
}

std::size_t likely_object_count(std::string_view text) {
  std::size_t count = 0;
  for (const std::string_view heading : {"object ", "part "}) {
    for (std::size_t at = 0; (at = text.find(heading, at)) != text.npos; at += heading.size())
      ++count;
  }
  return std::min(count, max_objects);
}

class SceneParser {
 public:
  SceneParser(std::string_view text, std::string_view file) : in_(text, file) {
    document_.file = file;
    // A sparse table seldom collides, and is walked in nearly the order of its memory.
    document_.objects.reserve(4 * likely_object_count(text));
  }

  Result<Document> parse() {
    if (!read_lines() || !check_hierarchy()) return in_.error();
    return std::move(document_);
  }

 private:
  enum class Block { none, object, part, resources };
  enum Attribute : unsigned { parent = 1, order = 2, prefab = 4, removed = 8 };
  // A heading or a field, with the comments above it.
  struct Entry {
    BodyLine line;
    std::string_view text;  // within body_
    std::size_t line_count = 0;

    // Removals come first, as in encode().
    [[nodiscard]] auto key() const {
      const bool is_field = line.form == BodyLine::Form::field;
      return std::tuple(line.form != BodyLine::Form::removal, line.name,
                        is_field ? "" : line.value);
    }
    // Twins stay in the order of the file.
    bool operator<(const Entry& other) const {
      return std::pair(key(), line.number) < std::pair(other.key(), other.line.number);
    }
  };

  bool read_lines() {
    const bool named_prefab = detail::has_ending(document_.file, ".prefab");
    std::string_view kind;
    if (!in_.header(named_prefab ? "prefab" : "scene", kind)) return false;
    if (kind != "scene" && kind != "prefab")
      return in_.fail_at(1,
                         "expected a scene or a prefab, but it says \"" + std::string(kind) + '"');
    document_.kind = kind == "scene" ? FileKind::scene : FileKind::prefab;
    document_.opening_comment = std::exchange(in_.comments(), {});
    while (in_.next_line()) {
      if (!read_line()) return false;
    }
    document_.closing_comment = in_.comments();
    return finish_block() && name_the_rest();
  }

  bool read_line() {
    line_ = in_.line();
    in_.set_subject({});
    if (in_.peek() == '`') return read_component({}, false);
    const std::string_view first = in_.name();
    if (first.empty()) return in_.fail_expecting("an object, a component or a field");
    // Before the first component, "parent = @ship" can only mean "parent ship".
    const bool assigned = in_.take('=');
    if (assigned && has_component_) return read_field(first);
    if (first[0] >= 'o') {
      if (first == "parent") return read_attribute(parent, first);
      if (first == "order") return read_attribute(order, first);
      if (first == "prefab") return read_attribute(prefab, first);
    }
    if (assigned) {
      return in_.fail("the field " + std::string(first) +
                      " belongs to no component; write the component's name on a line above it");
    }
    if (first[0] >= 'o') {
      if (first == "object") return start_block(Block::object);
      if (first == "part") return start_block(Block::part);
      if (first == "resources") return start_block(Block::resources);
      if (first == "removed") return read_attribute(removed, first);
      if (first == "remove") return read_component(in_.name(), true);
    }
    return read_component(first, false);
  }

  bool read_id(ObjectId& id) {
    in_.take('@');
    id = in_.id();
    if (id.empty()) return in_.fail_expecting("an object's id");
    return is_valid_id(id) || in_.fail(id + " is not an id: an id has 1 to " +
                                       std::to_string(max_id_length) + " letters, digits, _ or -");
  }

  bool start_block(Block block) {
    if (!finish_block()) return false;
    block_ = block;
    object_ = {};
    object_.lines.header = line_;
    const auto at_name = [&] { return in_.peek() == '"' || in_.peek() == '\''; };
    if (block == Block::resources) {
      if (document_.kind == FileKind::prefab) return in_.fail("a prefab cannot have resources");
      if (document_.resources.lines.header != 0)
        return fail_twice(line_, "the heading resources", document_.resources.lines.header);
    } else {
      if (document_.objects.size() + without_id_.size() == max_objects)
        return in_.fail("a file holds at most " + text::count_text(max_objects) + " objects");
      if ((block == Block::part || !at_name()) && !read_id(object_.id)) return false;
      if (is_part(object_.id) != (block == Block::part)) {
        return in_.fail(block == Block::part ? "name the part with its instance: part enemy/gun"
                                             : "an object's id cannot have a /; is this a part?");
      }
      has_name_ = at_name();
      if (has_name_ && !in_.quoted(object_.name)) return false;
      if (!has_name_ && in_.peek() != '\n') return in_.fail_expecting("a name in quotes");
    }
    if (!in_.end_line()) return false;
    object_.comment = std::exchange(in_.comments(), {});
    return true;
  }

  bool read_attribute(Attribute attribute, std::string_view keyword) {
    const Block wanted = attribute == removed ? Block::part : Block::object;
    if (block_ != wanted) {
      return in_.fail("only " + std::string(attribute == removed ? "a part" : "an object") +
                      " can have the line \"" + std::string(keyword) + "\"");
    }
    if ((attributes_ & attribute) != 0)
      return in_.fail("this object has two lines \"" + std::string(keyword) + "\"; keep one");
    attributes_ |= attribute;
    in_.set_subject({}, keyword);
    if (attribute == parent && !read_id(object_.parent)) return false;
    if (attribute == prefab && !in_.quoted(object_.prefab)) return false;
    if (object_.prefab.size() > max_path_length) return fail_on_long_path();
    if (attribute == order) {
      object_.order = text::parse_number(in_.word()).value_or(Number(HUGE_VAL)).to_double();
      if (!std::isfinite(object_.order)) return in_.fail("expected a number");
    }
    object_.removed = object_.removed || attribute == removed;
    if (!in_.end_line()) return false;
    object_.comment += std::exchange(in_.comments(), {});
    return true;
  }

  bool read_component(std::string_view name, bool removal) {
    if (block_ == Block::none)
      return in_.fail("expected a line such as: object ship \"Ship\", before any component");
    std::swap(type_, previous_type_);
    std::swap(target_, previous_target_);
    type_ = name;
    target_.clear();
    if (name.empty()) {
      if (in_.peek() != '`') return in_.fail_expecting("a component's name");
      if (!in_.quoted(type_)) return false;
      if (type_.empty() || type_.find_first_of("`\\") != type_.npos ||
          text::printable(type_) != type_)
        return in_.fail("this cannot be the name of a component");
    }
    if (in_.peek() == '@' && !read_id(target_)) return false;
    if (in_.peek() != '\n' || name.ends_with(':')) {
      if (has_component_) in_.set_subject(previous_type_, type_);
      return in_.fail_expecting("= and a value for a field, or a component's name alone");
    }
    if (!in_.end_line()) return false;
    if (has_component_ && std::tie(removal, previous_type_, previous_target_) >=
                              std::tie(in_removal_, type_, target_)) {
      in_order_ = false;
    }
    has_component_ = true;
    in_removal_ = removal;
    previous_field_ = {};
    keep_comments("  ");
    append_component(body_, type_, target_, removal);
    lines_.push_back(line_);
    return true;
  }

  bool fail_on_long_path() {
    return in_.fail("a path has at most " + text::count_text(max_path_length) + " bytes");
  }

  bool read_field(std::string_view path) {
    if (path.size() > max_path_length) return fail_on_long_path();
    in_.set_subject(type_, path);
    if (in_removal_) return in_.fail("a component that is removed cannot have fields");
    value_.clear();
    if (!in_.value(value_) || !in_.end_line()) return false;
    in_order_ = in_order_ && previous_field_ < path;
    previous_field_ = path;
    keep_comments("    ");
    append_field(body_, path, value_);
    lines_.push_back(line_);
    return true;
  }

  void keep_comments(std::string_view indent) {
    std::string& comments = in_.comments();
    if (comments.empty()) return;
    append_comment(body_, comments, indent);
    lines_.insert(lines_.end(), static_cast<std::size_t>(std::ranges::count(comments, '\n')),
                  line_);
    comments.clear();
  }

  bool fail_twice(std::uint32_t line, const std::string& what, std::uint32_t first) {
    return in_.fail_at(line, what + " is already on line " + std::to_string(first) + "; keep one");
  }

  // Fills entries_, and runs_ with each heading and its fields.
  void split_body() {
    entries_.clear();
    BodyReader reader(body_);
    std::string_view rest = body_;
    std::size_t count = 1;
    for (BodyLine line; reader.next(line); ++count) {
      if (line.form == BodyLine::Form::comment) continue;
      entries_.push_back(
          {line, rest.substr(0, rest.size() - reader.rest().size()), std::exchange(count, 0)});
      rest = reader.rest();
    }
    runs_.clear();
    for (Entry& entry : entries_) {
      if (entry.line.form != BodyLine::Form::field) runs_.emplace_back(&entry, 0);
      runs_.back() = {runs_.back().data(), &entry + 1};
    }
  }

  bool sort_body() {
    split_body();
    std::sort(runs_.begin(), runs_.end(), [](const auto& a, const auto& b) { return a[0] < b[0]; });
    sorted_body_.clear();
    sorted_lines_.clear();
    const Entry* last_heading = nullptr;
    for (const std::span<Entry> run : runs_) {
      std::sort(run.begin() + 1, run.end());
      for (const Entry& entry : run) {
        const bool is_heading = &entry == run.data();
        const Entry* before = is_heading ? std::exchange(last_heading, &entry) : &entry - 1;
        const std::uint32_t line = lines_[entry.line.number];
        if (before != nullptr && before != run.data() && before->key() == entry.key()) {
          const std::string field = is_heading ? "" : "." + std::string(entry.line.name);
          return fail_twice(line, std::string(run[0].line.name) + field,
                            lines_[before->line.number]);
        }
        sorted_body_ += entry.text;
        for (std::size_t i = 0; i < entry.line_count; ++i) sorted_lines_.push_back(line);
      }
    }
    body_.swap(sorted_body_);
    lines_.swap(sorted_lines_);
    return true;
  }

  bool finish_block() {
    in_.set_subject({});
    if (!in_order_ && !sort_body()) return false;
    object_.body = body_;
    if (!lines_.empty()) object_.lines.body = lines_.front();
    const auto is_gap = [](std::uint32_t a, std::uint32_t b) { return b != a + 1; };
    if (std::adjacent_find(lines_.begin(), lines_.end(), is_gap) != lines_.end())
      object_.lines.scattered = lines_;
    if (block_ == Block::object) {
      if ((attributes_ & order) == 0) object_.order = last_order_ + 1;
      last_order_ = object_.order;
      if (!has_name_ && object_.prefab.empty()) object_.name = object_.id;
    }
    body_.clear();
    lines_.clear();
    attributes_ = 0;
    in_order_ = true;
    has_component_ = false;
    if (block_ == Block::none) return true;
    if (block_ == Block::resources) {
      document_.resources = std::move(object_);
    } else if (object_.id.empty()) {
      without_id_.push_back(std::move(object_));
    } else {
      return add(std::move(object_));
    }
    return true;
  }

  bool add(Object&& object) {
    const std::uint32_t line = object.lines.header;
    ObjectId id = object.id;
    const auto [slot, added] = document_.objects.try_emplace(std::move(id), std::move(object));
    if (!added) {
      return in_.fail_at(line, "the id " + slot->first + " is already used on line " +
                                   std::to_string(slot->second.lines.header) +
                                   "; give one of the two another");
    }
    in_file_order_.push_back(&slot->second);
    return true;
  }

  // The same file must give the same ids, since overrides may refer to them.
  bool name_the_rest() {
    IdMap<std::size_t> uses;
    for (Object& object : without_id_) {
      const std::string stem = id_from_name(object.name);
      std::size_t& count = uses[stem];
      do {
        object.id = ++count == 1 ? stem : stem + "_" + std::to_string(count);
      } while (document_.objects.contains(object.id));
      if (!add(std::move(object))) return false;
    }
    return true;
  }

  bool check_hierarchy() {
    std::unordered_map<const Object*, const Object*> first_visitor;
    const Object* root = nullptr;
    for (const Object* object : in_file_order_) {
      if (is_part(object->id)) {
        const Object* owner = document_.find(owner_of(object->id));
        if (owner != nullptr && !owner->prefab.empty()) continue;
        return in_.fail_at(object->lines.header, "there is no prefab instance with the id " +
                                                     std::string(owner_of(object->id)));
      }
      if (object->parent.empty() && document_.kind == FileKind::prefab &&
          std::exchange(root, object) != nullptr) {
        return in_.fail_at(object->lines.header,
                           "a prefab has one root; give " + object->id + " a parent");
      }
      for (const Object* child = object; !child->parent.empty();) {
        const Object* above = document_.find(owner_of(child->parent));
        if (above == nullptr) {
          return in_.fail_at(child->lines.header, "parent: there is no object with the id " +
                                                      child->parent +
                                                      "; change or delete the line");
        }
        if (above->parent.empty()) break;
        const auto [visit, first] = first_visitor.try_emplace(above, object);
        if (!first && visit->second != object) break;
        if (!first)
          return in_.fail_at(above->lines.header, "parent: " + above->id + " is its own ancestor");
        child = above;
      }
    }
    return root != nullptr || document_.kind != FileKind::prefab ||
           in_.fail_at(1, "a prefab needs an object");
  }

  Scanner in_;
  Document document_;
  std::vector<const Object*> in_file_order_;
  std::vector<Object> without_id_;
  double last_order_ = 0;
  std::uint32_t line_ = 0;

  // The block being read.
  Block block_ = Block::none;
  Object object_;
  unsigned attributes_ = 0;
  bool has_name_ = false;
  bool has_component_ = false;
  bool in_removal_ = false;
  bool in_order_ = true;
  std::string body_;
  std::vector<std::uint32_t> lines_;
  std::string type_, target_, previous_type_, previous_target_, value_;
  std::string_view previous_field_;
  std::vector<Entry> entries_;
  std::vector<std::span<Entry>> runs_;
  std::string sorted_body_;
  std::vector<std::uint32_t> sorted_lines_;
};

}  // namespace

Result<Document> parse(std::string_view text, std::string_view file) {
  try {
    return SceneParser(text, file).parse();
  } catch (const std::bad_alloc&) {
    return Error{std::string(file) + ": there is not enough memory to read it"};
  }
}

}  // namespace vitrine::document
