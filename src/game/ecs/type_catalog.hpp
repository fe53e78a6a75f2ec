#pragma once

#include <vitrine/detail/type_key.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace vitrine::detail::inline ecs {

// The types that the program uses with any World, listed as it starts.
class TypeCatalog {
 public:
  // Those with this name, however it is spelled, or else those that used to have it. The
  // signature of one of them makes the search quicker.
  [[nodiscard]] static std::vector<const TypeKey*> find(std::string_view name, Role role,
                                                        std::string_view signature = {});
  [[nodiscard]] static std::vector<const TypeKey*> all(Role role);
  // Changes whenever the program or library that holds the key is built differently.
  [[nodiscard]] static std::uint64_t build_of(const TypeKey& key);
};

}  // namespace vitrine::detail::inline ecs
