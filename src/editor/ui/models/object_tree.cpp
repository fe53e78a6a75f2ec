#include "editor/ui/models/object_tree.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "editor/model/component_lists.hpp"

namespace vitrine::editor {
namespace {

class ObjectSearch {
 public:
  explicit ObjectSearch(const QString& text)
      : text_(text),
        lower_(text::lower_case(text.toStdString())),
        ascii_(lower_.size() == static_cast<std::size_t>(text.size())) {}

  [[nodiscard]] bool finds_name(std::string_view name) const {
    if (!ascii_) return app::to_qt(name).contains(text_, Qt::CaseInsensitive);
    return text::contains_ignoring_case(name, lower_);
  }
  [[nodiscard]] bool finds_component(const document::Object& object) const {
    const std::string_view body = object.body;
    for (std::size_t end = body.find('\n'); end != body.npos; end = body.find('\n', end + 1)) {
      if (end < lower_.size() + 2) continue;
      const std::size_t start = end - lower_.size();
      const std::string_view before = body.substr(start - 2, 2);
      if ((before == "  " || before == "::") && finds_name(body.substr(start, lower_.size())))
        return true;
    }
    return false;
  }
  [[nodiscard]] bool finds_component(const document::Node& node) const {
    return std::any_of(
        node.layers.begin(), node.layers.end(),
        [this](const document::Layer& layer) { return finds_component(*layer.object); });
  }

 private:
  QString text_;
  std::string lower_;
  bool ascii_;
};

// Sorts by name, then by id. Most comparisons end at a copy of the name's first bytes.
class FoundObjects {
 public:
  void add(std::string_view name, ObjectId id) {
    Entry& entry = entries_.emplace_back(Entry{{}, name, ids_.size()});
    for (std::size_t i = 0; i < std::min(name.size(), sizeof entry.start); ++i)
      entry.start[i / 8] |= std::uint64_t{static_cast<unsigned char>(name[i])} << (56 - i % 8 * 8);
    ids_.push_back(std::move(id));
  }

  std::vector<ObjectId> take_sorted() {
    std::sort(entries_.begin(), entries_.end(), [this](const Entry& a, const Entry& b) {
      return std::tie(a.start[0], a.start[1], a.name, ids_[a.id]) <
             std::tie(b.start[0], b.start[1], b.name, ids_[b.id]);
    });
    return mapped(entries_, [this](const Entry& entry) { return std::move(ids_[entry.id]); });
  }

 private:
  struct Entry {
    std::array<std::uint64_t, 2> start;
    std::string_view name;
    std::size_t id;
  };

  std::vector<Entry> entries_;
  std::vector<ObjectId> ids_;
};

}  // namespace

QString name_of(const editing::Scene& scene, const ObjectId& id) {
  const auto node = scene.node(id);
  return node && !node->name.empty() ? app::printable_text(node->name) : app::to_qt(id);
}

std::string prefab_of(const editing::Scene& scene, const ObjectId& id) {
  const document::Object* object =
      id.empty() ? nullptr : scene.document().find(document::owner_of(id));
  return object ? object->prefab : std::string();
}

app::Icon icon_of(const editing::Scene& scene, const ObjectId& id) {
  static constexpr std::pair<const char*, Icon> icons[] = {
      {"Camera", Icon::camera},   {"Mesh", Icon::cube},   {"Sprite", Icon::image},
      {"TileMap", Icon::grid},    {"Sun", Icon::light},   {"PointLight", Icon::light},
      {"SpotLight", Icon::light}, {"Text", Icon::text},   {"Label", Icon::text},
      {"Widget", Icon::columns},  {"Sound", Icon::sound}, {"Environment", Icon::globe}};
  if (!document::is_part(id) && !prefab_of(scene, id).empty()) return Icon::prefab;
  const std::vector<document::Component> components = scene.components(id);
  for (const auto& [type, icon] : icons) {
    if (editing::find_component(components, {type})) return icon;
  }
  return Icon::object;
}

std::vector<ObjectId> find_objects(const editing::Scene& scene, const QString& text) {
  const ObjectSearch search(text);
  FoundObjects found;
  std::vector<document::Node> nodes;
  std::vector<document::Problem> problems;
  for (const auto& [id, object] : scene.document().objects) {
    if (document::is_part(id)) continue;
    if (object.prefab.empty()) {
      const std::string_view name = object.name.empty() ? id : object.name;
      if (search.finds_name(name) || search.finds_component(object)) found.add(name, id);
      continue;
    }
    nodes.clear();
    expand(scene.document(), object, scene.prefabs(), nodes, problems);
    for (document::Node& node : nodes) {
      if (search.finds_name(node.name) || search.finds_component(node))
        found.add(node.name, std::move(node.id));
    }
  }
  return found.take_sorted();
}

void ObjectTree::lay_out() {
  const editing::Scene& scene = state_.scene();
  rows_.clear();
  if (searching()) {
    for (ObjectId& id : find_objects(scene, search_)) rows_.push_back({std::move(id)});
    return;
  }
  struct Level {
    std::vector<ObjectId> siblings;
    std::size_t next = 0;
  };
  std::vector<Level> levels;
  levels.push_back({scene.children({})});
  while (!levels.empty()) {
    Level& level = levels.back();
    if (level.next == level.siblings.size()) {
      levels.pop_back();
      continue;
    }
    rows_.push_back({std::move(level.siblings[level.next++]), static_cast<int>(levels.size()) - 1});
    const Row& row = rows_.back();
    if (open_.empty() || !open_.contains(row.id)) continue;
    levels.push_back({scene.children(row.id)});
    row.children = levels.back().siblings.size();
  }
}

void ObjectTree::toggle(const ObjectId& id) {
  if (open_.erase(id) == 0) open_.insert(id);
}

bool ObjectTree::reveal(const ObjectId& id) {
  bool opened = false;
  for (auto node = state_.scene().node(id); node && !node->parent.empty();
       node = state_.scene().node(node->parent)) {
    opened = open_.insert(node->parent).second || opened;
  }
  return opened;
}

app::Cell ObjectTree::cell(std::size_t row, std::size_t) const {
  using app::Branch;
  const editing::Scene& scene = state_.scene();
  const Row& shown = rows_[row];
  const auto node = scene.node(shown.id);
  if (!node) return {};
  const std::string prefab = prefab_of(scene, shown.id);
  app::Cell cell{.text = name_of(scene, shown.id),
                 .icon = icon_of(scene, shown.id),
                 .icon_tone = prefab.empty() ? app::Tone::dim : app::Tone::accent,
                 .depth = shown.depth};
  if (!prefab.empty())
    cell.tooltip =
        (document::is_part(shown.id) ? "A part of " : "An instance of ") + app::to_qt(prefab);
  if (searching()) {
    if (!node->parent.empty()) cell.note = "in " + name_of(scene, node->parent);
    return cell;
  }
  const std::size_t children =
      shown.children ? *shown.children : shown.children.emplace(scene.children(shown.id).size());
  cell.branch = children == 0              ? Branch::leaf
                : open_.contains(shown.id) ? Branch::open
                                           : Branch::closed;
  if (cell.branch == Branch::closed && prefab.empty()) cell.note = app::count_text(children);
  return cell;
}

}  // namespace vitrine::editor
