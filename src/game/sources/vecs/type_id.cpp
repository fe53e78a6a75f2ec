#include "vecs/type_id.hpp"

#include <charconv>
#include <map>
#include <mutex>

namespace vecs::detail {
namespace {

// Type<T>() takes no Registry, so the numbers belong to the process.
struct TypeNumbers {
  std::mutex mutex;
  std::map<const vitrine::TypeInfo*, std::size_t> by_type;
  std::map<std::size_t, ComponentOf> components;
};

TypeNumbers& type_numbers() {
  static auto* const numbers = new TypeNumbers;
  return *numbers;
}

ComponentOf find_type(std::size_t number) {
  TypeNumbers& numbers = type_numbers();
  const std::lock_guard lock(numbers.mutex);
  const auto known = numbers.components.find(number);
  return known != numbers.components.end() ? known->second : nullptr;
}

}  // namespace

std::size_t type_number(const vitrine::TypeInfo& type, ComponentOf component) {
  TypeNumbers& numbers = type_numbers();
  const std::lock_guard lock(numbers.mutex);
  const auto [entry, is_new] =
      numbers.by_type.try_emplace(&type, std::hash<std::string_view>{}(type.name));
  std::size_t& number = entry->second;
  while (is_new && !numbers.components.try_emplace(number).second) ++number;
  if (component) numbers.components[number] = component;
  return number;
}

vitrine::ComponentId component_or_tag(vitrine::World& world, std::size_t number) {
  const ComponentOf component = find_type(number);
  return component ? component(world) : world.tag(std::uint64_t{number});
}

std::optional<std::size_t> number_of(const vitrine::World& world, vitrine::ComponentId component) {
  const vitrine::ComponentInfo info = world.info(component);
  if (info.role == vitrine::Role::component) return type_number(*info.type);
  std::size_t number = 0;
  const char* const end = info.name.data() + info.name.size();
  const auto [stop, error] = std::from_chars(info.name.data(), end, number);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return number;
}

}  // namespace vecs::detail
