#include "editor/model/sibling_order.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace vitrine::editing {
namespace {

double order_of(const Scene& scene, const ObjectId& id) {
  if (!document::is_part(id)) return scene.document().find(id)->order;
  const std::optional<document::Node> node = scene.node(id);
  return node ? node->order : 0;
}

void set_place_in_list(Scene& scene, const ObjectId& id, const ObjectId& parent, double order) {
  document::Object object = scene.own_object(id);
  object.parent = parent;
  object.order = order;
  scene.put(std::move(object));
}

}  // namespace

void arrange(Scene& scene, const ObjectId& parent, const std::vector<ObjectId>& wanted,
             const IdSet& moved) {
  constexpr double least_gap = 1e-6;
  for (std::size_t first = 0; first < wanted.size(); ++first) {
    if (!moved.contains(wanted[first])) continue;
    std::size_t end = first;
    while (end < wanted.size() && moved.contains(wanted[end])) ++end;
    const auto count = [&] { return static_cast<double>(end - first + 1); };
    const double low = first != 0             ? order_of(scene, wanted[first - 1])
                       : end != wanted.size() ? std::ceil(order_of(scene, wanted[end])) - count()
                                              : 0;
    const auto gap = [&] {
      return end == wanted.size() ? 1 : (order_of(scene, wanted[end]) - low) / count();
    };
    // With no room, those that follow move along. A part cannot.
    while (gap() < least_gap && !document::is_part(wanted[end])) ++end;
    // A power of two, so that the numbers are short.
    const double step = std::min(1.0, std::exp2(std::floor(std::log2(std::max(gap(), least_gap)))));
    const double start = end == wanted.size() ? std::floor(low) : low;
    for (std::size_t i = first; i < end; ++i)
      set_place_in_list(scene, wanted[i], parent,
                        start + step * static_cast<double>(i - first + 1));
    first = end - 1;
  }
}

void insert_children(Scene& scene, Ids ids, const ObjectId& parent, const ObjectId& before) {
  const IdSet moved(ids.begin(), ids.end());
  std::vector<ObjectId> children = scene.children(parent);
  std::vector<ObjectId> wanted;
  wanted.reserve(children.size() + ids.size());
  bool placed = false;
  for (ObjectId& child : children) {
    if (child == before && !std::exchange(placed, true))
      wanted.insert(wanted.end(), ids.begin(), ids.end());
    if (!moved.contains(child)) wanted.push_back(std::move(child));
  }
  if (!placed) wanted.insert(wanted.end(), ids.begin(), ids.end());
  arrange(scene, parent, wanted, moved);
}

}  // namespace vitrine::editing
