#pragma once

#include <vitrine/schema.hpp>
#include <vitrine/status.hpp>
#include <vitrine/type_info.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>

namespace vitrine::detail {

// Live types rebuilt from a schema, so that a World can hold the components of a save that its
// program does not know, and write them back. The types live as long as this object.
class StoredTypes {
 public:
  // The program's own shared pointer to the type of that name, or null. A rebuilt type then uses
  // it, and so goes on sharing with the types that the program has.
  using FindPointer = std::function<const TypeInfo*(std::string_view element)>;

  StoredTypes();
  StoredTypes(StoredTypes&&) noexcept;
  StoredTypes& operator=(StoredTypes&&) noexcept;
  ~StoredTypes();

  // The schema must be valid. Equal types give the same pointer, even from different schemas.
  Result<const TypeInfo*> make(const Schema& schema, TypeIndex type);
  // The same, if about `allowance` bytes do for describing the type, which it then has less.
  Result<const TypeInfo*> make(const Schema& schema, TypeIndex type, std::size_t& allowance,
                               const FindPointer& find_pointer = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vitrine::detail
