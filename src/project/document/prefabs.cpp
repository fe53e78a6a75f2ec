#include "project/document/prefabs.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <unordered_set>

#include "base/text/text.hpp"

namespace vitrine::document {
namespace {

void note(std::vector<Problem>& problems, bool fatal, const Document& document,
          const Object& object, const std::string& message) {
  problems.push_back({fatal, place_of(document, object, object.lines.header) + message, object.id});
}

// Adds up a document's objects, with all that their prefabs bring.
class Tally {
 public:
  Tally(const Document& document, PrefabLibrary& prefabs)
      : prefabs_(prefabs),
        most_(document.kind == FileKind::prefab ? max_prefab_objects : max_objects) {}

  // An instance whose prefab fails counts as a plain object.
  Status add(const Object& object) {
    total_.bytes += object.id.size() + object.name.size() + object.body.size();
    if (!is_part(object.id)) ++total_.objects;
    if (object.prefab.empty()) return {};
    const Result<PrefabLibrary::Extent> inner = prefabs_.measure(object.prefab);
    if (!inner) return Error{"prefab: " + inner.error().message};
    total_.objects += inner->objects - 1;
    total_.bytes += inner->bytes + inner->objects * object.id.size();
    total_.depth = std::max(total_.depth, inner->depth);
    if (inner->bytes > largest_bytes_) {
      largest_bytes_ = inner->bytes;
      largest_ = &object;
    }
    return {};
  }

  [[nodiscard]] const PrefabLibrary::Extent& total() const { return total_; }
  // A file that has no instance is limited by its parser alone.
  [[nodiscard]] bool over_limit() const {
    return largest_ != nullptr && (total_.objects > most_ || total_.bytes > max_expanded_bytes);
  }
  [[nodiscard]] const Object& largest_instance() const { return *largest_; }
  [[nodiscard]] std::string excess() const {
    return "with its prefabs, this has over " +
           (total_.objects > most_ ? text::count_text(most_) + " objects"
                                   : text::bytes_text(max_expanded_bytes) + " of text");
  }

 private:
  PrefabLibrary& prefabs_;
  std::size_t most_;
  PrefabLibrary::Extent total_;
  const Object* largest_ = nullptr;
  std::uint64_t largest_bytes_ = 0;
};

Error nested_too_deep() {
  return {"prefabs nest at most " + std::to_string(max_prefab_nesting) + " deep"};
}

Node node_alone(const Document& document, const Object& object) {
  return {object.id, object.parent, object.name, object.order, {{&document, &object}}};
}

// A node of the prefab, as the instance has it.
Node instance_of(const Node& original, const Layer& instance) {
  Node node{instance.resolve(original.id), instance.resolve(original.parent), original.name,
            original.order, original.layers};
  for (Layer& layer : node.layers) {
    if (layer.root.empty()) layer.self = layer.root = instance.root;
    layer.self = instance.resolve(layer.self);
    layer.prefix.insert(0, instance.prefix);
  }
  return node;
}

void add_overrides(Node& node, const Document& document, const Object& object) {
  if (!object.name.empty()) node.name = object.name;
  node.layers.push_back({&document, &object});
}

std::vector<Node> in_hierarchy_order(std::vector<Node> nodes, const Document& document,
                                     std::span<const Object* const> parts,
                                     std::vector<Problem>& problems) {
  const auto count = static_cast<std::uint32_t>(nodes.size());
  std::unordered_map<std::string_view, std::uint32_t> index;
  const auto is_root = [](const Node& node) { return node.parent.empty(); };
  if (!parts.empty() || !std::all_of(nodes.begin(), nodes.end(), is_root)) {
    index.reserve(2 * nodes.size());
    for (std::uint32_t i = 0; i < count; ++i) index.emplace(nodes[i].id, i);
  }
  for (const Object* part : parts) {
    if (!part->removed && !index.contains(part->id))
      note(problems, false, document, *part, "the prefab has no part " + part->id + " to override");
  }

  struct Link {
    std::uint32_t parent;  // `count` for a root
    std::uint32_t node;
    double order;
  };
  std::vector<Link> links(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    Node& node = nodes[i];
    auto parent = node.parent.empty() ? index.end() : index.find(node.parent);
    if (parent == index.end() && !node.parent.empty()) {
      note(problems, false, document, *node.layers.back().object,
           "parent: there is no object " + node.parent);
      parent = index.find(owner_of(node.parent));
      node.parent = parent != index.end() ? parent->first : "";
    }
    links[i] = {parent != index.end() ? parent->second : count, i, node.order};
  }
  std::sort(links.begin(), links.end(), [&](const Link& a, const Link& b) {
    return std::tie(a.parent, a.order, nodes[a.node].id) <
           std::tie(b.parent, b.order, nodes[b.node].id);
  });
  std::vector<std::uint32_t> first_child(count + 2);
  for (const Link& link : links) ++first_child[link.parent + 1];
  std::partial_sum(first_child.begin(), first_child.end(), first_child.begin());

  std::vector<std::uint32_t> order;
  order.reserve(count);
  for (std::vector<std::uint32_t> waiting{count}; !waiting.empty();) {
    const std::uint32_t next = waiting.back();
    waiting.pop_back();
    if (next != count) order.push_back(next);
    for (std::uint32_t i = first_child[next + 1]; i-- > first_child[next];)
      waiting.push_back(links[i].node);
  }
  if (order.size() == count && std::is_sorted(order.begin(), order.end())) return nodes;
  std::vector<Node> sorted;
  sorted.reserve(count + 1);  // Callers add one for the resources.
  for (const std::uint32_t node : order) sorted.push_back(std::move(nodes[node]));
  return sorted;
}

}  // namespace

bool stays_in_project(std::string_view path) {
  if (path.empty() || path[0] == '/' || path.find_first_of({":\\\0", 3}) != path.npos) return false;
  return ("/" + std::string(path) + "/").find("/../") == std::string::npos;
}

ObjectId Layer::resolve(std::string_view id) const {
  if (root.empty() || id.empty()) return ObjectId(id);
  return id == root ? self : prefix + ObjectId(id);
}

Result<const PrefabLibrary::Prefab*> PrefabLibrary::get(std::string_view path) {
  const Result<Prefab*> found = find_or_read(path);
  if (!found) return found.error();
  Prefab& prefab = **found;
  if (prefab.nodes.empty()) prefab.nodes = expand(prefab.document, *this, prefab.problems);
  return static_cast<const Prefab*>(&prefab);
}

Result<PrefabLibrary::Extent> PrefabLibrary::measure(std::string_view path) {
  const Result<Prefab*> found = find_or_read(path);
  if (!found) return found.error();
  return (*found)->extent;
}

Result<PrefabLibrary::Prefab*> PrefabLibrary::find_or_read(std::string_view path) {
  auto found = prefabs_.find(path);
  if (found == prefabs_.end()) {
    if (std::find(reading_.begin(), reading_.end(), path) != reading_.end()) {
      return Error{"a prefab cannot contain itself: " + text::join(reading_, " > ") + " > " +
                   std::string(path)};
    }
    if (reading_.size() == max_prefab_nesting) return nested_too_deep();
    reading_.emplace_back(path);
    Result<std::unique_ptr<Prefab>> prefab = read(path);
    reading_.pop_back();
    // It may fail only because it lies so deep in another.
    if (!prefab && !reading_.empty()) return prefab.error();
    found = prefabs_.emplace(path, std::move(prefab)).first;
  }
  if (!found->second) return found->second.error();
  return found->second->get();
}

Result<std::unique_ptr<PrefabLibrary::Prefab>> PrefabLibrary::read(std::string_view path) {
  if (!stays_in_project(path)) {
    return Error{text::quote(path) +
                 " is not a path within the project, such as \"prefabs/enemy.prefab\""};
  }
  asked_.emplace(path);
  Result<Document> document = read_file(path);
  if (!document) return document.error();
  if (document->kind != FileKind::prefab)
    return Error{std::string(path) + ":1: it is a scene, and not a prefab"};
  Tally tally(*document, *this);
  const auto failure = [&](const Object& object, const std::string& message) {
    return Error{place_of(*document, object, object.lines.header) + message};
  };
  for (const auto& [id, object] : document->objects) {
    if (const Status added = tally.add(object); !added)
      return failure(object, added.error().message);
    if (tally.over_limit()) return failure(tally.largest_instance(), tally.excess());
    if (tally.total().depth == max_prefab_nesting)
      return failure(object, nested_too_deep().message);
  }
  Extent extent = tally.total();
  ++extent.depth;
  return std::make_unique<Prefab>(Prefab{.document = std::move(*document), .extent = extent});
}

Result<Document> PrefabLibrary::read_file(std::string_view path) const {
  const auto text = texts_.find(path);
  return text != texts_.end() ? parse(text->second, path) : read_document(folder_, path);
}

PrefabLibrary PrefabLibrary::fresh() const {
  PrefabLibrary library(folder_);
  library.texts_ = texts_;
  return library;
}

std::vector<std::string> PrefabLibrary::paths() const { return {asked_.begin(), asked_.end()}; }

void PrefabLibrary::forget() {
  prefabs_.clear();
  asked_.clear();
}

void PrefabLibrary::set_text(const std::string& path, std::string text) {
  texts_.erase(path);
  if (!text.empty()) texts_.emplace(path, std::move(text));
  forget();
}

void expand(const Document& document, const Object& object, PrefabLibrary& prefabs,
            std::vector<Node>& nodes, std::vector<Problem>& problems) {
  if (object.prefab.empty()) return nodes.push_back(node_alone(document, object));
  const Result<const PrefabLibrary::Prefab*> prefab = prefabs.get(object.prefab);
  if (!prefab || nodes.size() + (*prefab)->nodes.size() > max_objects) {
    note(problems, true, document, object,
         prefab ? "with its prefabs, this has over " + text::count_text(max_objects) + " objects"
                : "prefab: " + prefab.error().message);
    return nodes.push_back(node_alone(document, object));
  }

  const std::vector<Node>& originals = (*prefab)->nodes;
  const Layer instance{.root = originals[0].id, .self = object.id, .prefix = object.id + "/"};
  Node& root = nodes.emplace_back(instance_of(originals[0], instance));
  root.parent = object.parent;
  root.order = object.order;
  add_overrides(root, document, object);
  std::unordered_set<std::string_view> removed;
  for (const Node& original : std::span(originals).subspan(1)) {
    Node part = instance_of(original, instance);
    const Object* overrides = document.find(part.id);
    if ((overrides != nullptr && overrides->removed) || removed.contains(original.parent)) {
      removed.insert(original.id);
      continue;
    }
    if (overrides != nullptr) add_overrides(part, document, *overrides);
    nodes.push_back(std::move(part));
  }
}

std::vector<Node> expand(const Document& document, PrefabLibrary& prefabs,
                         std::vector<Problem>& problems) {
  std::vector<Node> nodes;
  nodes.reserve(document.objects.size() + 1);
  std::vector<const Object*> parts;
  std::vector<std::pair<double, const Object*>> owners;
  owners.reserve(document.objects.size());
  Tally tally(document, prefabs);
  for (const auto& [id, object] : document.objects) {
    if (!tally.over_limit()) static_cast<void>(tally.add(object));  // Its error is noted below.
    if (is_part(id)) {
      parts.push_back(&object);
    } else {
      owners.emplace_back(object.order, &object);
    }
  }
  // Sorting pointers now saves moving nodes later.
  std::sort(owners.begin(), owners.end(), [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : a.second->id < b.second->id;
  });
  if (tally.over_limit()) {
    note(problems, true, document, tally.largest_instance(), tally.excess());
    for (const auto& [order, object] : owners) nodes.push_back(node_alone(document, *object));
    return in_hierarchy_order(std::move(nodes), document, {}, problems);
  }
  for (const auto& [order, object] : owners) expand(document, *object, prefabs, nodes, problems);
  return in_hierarchy_order(std::move(nodes), document, parts, problems);
}

}  // namespace vitrine::document
