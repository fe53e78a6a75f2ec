#include "vecs/registry.hpp"

#include "vecs/console.hpp"

namespace vecs {

Registry::~Registry() { GetConsoleComm()->withdraw(*this); }

void Registry::offer_to_console() { GetConsoleComm()->offer(*this); }

std::size_t Registry::Size() {
  const detail::Call call(store_, detail::Serving::all);
  return store_.world.size();
}

void Registry::Clear() {
  const detail::Call call(store_, detail::Serving::all);
  const detail::Change change(store_);
  store_.world.clear();
}

bool Registry::Has(Handle handle, std::size_t id) {
  const detail::Call call(store_);
  vitrine::World& world = store_.world;
  if (id == Type<Handle>()) return world.alive(handle.GetEntity());
  return world.has(handle.GetEntity(), detail::component_or_tag(world, id));
}

std::set<std::size_t> Registry::Types(Handle handle) {
  const detail::Call call(store_);
  if (!store_.world.alive(handle.GetEntity())) return {};
  std::set<std::size_t> numbers{Type<Handle>()};
  for (const vitrine::ComponentId component : store_.world.components(handle.GetEntity())) {
    if (const auto number = detail::number_of(store_.world, component)) numbers.insert(*number);
  }
  return numbers;
}

void Registry::erase_guarded(Handle handle) {
  const detail::Call call(store_);
  const detail::Change change(store_);
  store_.world.destroy(handle.GetEntity());
}

void Registry::set_tags(Handle handle, std::span<const std::size_t> tags, bool present) {
  const detail::Call call(store_);
  const detail::Change change(store_);
  for (const std::size_t number : tags) {
    const vitrine::ComponentId tag = detail::component_or_tag(store_.world, number);
    if (present) {
      store_.world.add(handle.GetEntity(), tag);
    } else {
      store_.world.remove(handle.GetEntity(), tag);
    }
  }
}

void Registry::Validate() {
  const detail::Call call(store_);
  if (const vitrine::Status status = store_.world.validate(); !status) {
    detail::fail("Validate: " + status.error().message);
  }
}

float Registry::GetAvgComp() {
  const detail::Call call(store_);
  const vitrine::WorldStats stats = store_.world.stats();
  if (stats.entities == 0) return 0;
  return 1 + static_cast<float>(stats.components) / static_cast<float>(stats.entities);
}

std::size_t Registry::GetEstSize() {
  const detail::Call call(store_);
  const vitrine::WorldStats stats = store_.world.stats();
  return stats.component_bytes + stats.entities * sizeof(Handle);
}

}  // namespace vecs
