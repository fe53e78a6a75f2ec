#include "engine/collision/publisher.hpp"

#include <vitrine/engine/collision.hpp>
#include <vitrine/world.hpp>

#include <algorithm>

namespace vitrine::collision {

void Publisher::publish(World& world, std::span<Contact> contacts) {
  before_.clear();
  for (const auto [source, pair] :
       world.query<Entity, Pair<const CollidedWith>>().include_disabled()) {
    if (source < pair.target()) before_.emplace_back(source, pair.target());
  }
  std::sort(before_.begin(), before_.end());
  world.unrelate_all<CollidedWith>();

  for (Contact& contact : contacts) {
    if (contact.first < contact.second) continue;
    std::swap(contact.first, contact.second);
    contact.overlap.normal = -contact.overlap.normal;
  }
  std::sort(contacts.begin(), contacts.end(), [](const Contact& a, const Contact& b) {
    return std::pair{a.first, a.second} < std::pair{b.first, b.second};
  });

  auto old = before_.begin();
  for (const auto& [first, second, overlap] : contacts) {
    const std::pair both{first, second};
    for (; old != before_.end() && *old < both; ++old) {
      world.send(ContactEnded{old->first, old->second});
    }
    const bool began = old == before_.end() || *old != both;
    if (!began) ++old;
    // Adding to 0 turns -0 into 0.
    world.relate(first, second, CollidedWith{0.0F + overlap.normal, overlap.depth, began});
    world.relate(second, first, CollidedWith{0.0F - overlap.normal, overlap.depth, began});
  }
  for (; old != before_.end(); ++old) world.send(ContactEnded{old->first, old->second});
}

}  // namespace vitrine::collision
