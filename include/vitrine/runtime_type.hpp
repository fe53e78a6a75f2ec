// Types made while the game runs, for scripts and editors. They work wherever a TypeInfo does.
#pragma once

#include <vitrine/status.hpp>
#include <vitrine/type_info.hpp>

#include <cstddef>
#include <string_view>
#include <vector>

namespace vitrine {

namespace detail {
struct TypeRecord;
}

struct RuntimeField {
  std::string_view name{};
  const TypeInfo* type = nullptr;
  FieldHints hints{};
  const void* initial = nullptr;  // An object of `type`, which new objects get a copy of.
};

// Owns a TypeInfo, and copies of all its texts. It must outlive its objects and the types that are
// made from it. A new object is zero or empty in every field that has no default.
class RuntimeType {
 public:
  static constexpr std::size_t max_size = std::size_t{1} << 30;

  // Laid out as a C++ struct with these members would be. With no fields, it is a tag.
  static Result<RuntimeType> structure(std::string_view name,
                                       const std::vector<RuntimeField>& fields);
  static Result<RuntimeType> enumeration(std::string_view name,
                                         const std::vector<EnumeratorInfo>& enumerators,
                                         Kind underlying = Kind::int32);
  // These three are named like their standard counterparts, so that saves load into either.
  static Result<RuntimeType> array(const TypeInfo& element, std::size_t count);
  static Result<RuntimeType> vector(const TypeInfo& element);
  static Result<RuntimeType> optional(const TypeInfo& element);

  RuntimeType(RuntimeType&& other) noexcept;
  RuntimeType& operator=(RuntimeType&& other) noexcept;
  ~RuntimeType();

  // Its address does not change when the RuntimeType moves.
  [[nodiscard]] const TypeInfo& info() const;

 private:
  RuntimeType(std::string_view name, Kind kind);

  detail::TypeRecord* record_;
};

}  // namespace vitrine
