// The seam between the thin templates, which only report what the compiler knows about a type, and
// src/game/reflect, which turns that into a TypeInfo.
#pragma once

#include <vitrine/type_info.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

namespace vitrine::detail {

class TypeBuilder;
struct TypeRecord;

// One for each type in each program or shared library.
struct TypeSlot {
  void (*describe)(TypeBuilder&);
  const TypeInfo* info;
};

// Describes the slot's type, and all that it contains, on the first call. Thread-safe.
const TypeInfo& resolve(TypeSlot& slot);

// Turns any compiler's spelling of a type into the one that TypeInfo::name has.
std::string portable_type_name(std::string_view spelled);

// Operations that many types share.
void construct_zeroed(const TypeInfo& type, void* target);
void copy_bytes(const TypeInfo& type, void* target, const void* source);
void move_bytes(const TypeInfo& type, void* target, void* source);
void clear_no_padding(const TypeInfo& type, void* object);
std::string long_double_text(const TypeInfo& type, const void* object);
std::string stream_text(void (*write)(std::ostream&, const void*), const void* object);

class TypeBuilder {
 public:
  explicit TypeBuilder(TypeRecord& record) : record_(record) {}

  // The first call. Until the second, a type that contains this one sees only these facts.
  TypeInfo& begin(const char* signature, std::size_t size, std::size_t alignment, Kind kind);
  void begin_scalar(const char* signature, std::size_t size, std::size_t alignment, Kind kind);

  void set_name(std::string_view name);
  void set_element(TypeSlot& element);
  void set_array(TypeSlot& element, std::size_t count);
  void set_enumerators(TypeSlot& underlying, const char* signature);
  void add_enumerator_run(const char* signature, std::uint64_t first);
  void add_enumerator(std::string_view name, std::int64_t value);

  // Zeroed memory that stands in for an object, to measure offsets in.
  [[nodiscard]] void* sample();
  void set_fields(const char* signature, const volatile void* const* addresses,
                  TypeSlot* const* types, std::size_t count);
  // Both replace what is known of the field with that offset and type.
  void add_field(std::string_view name, std::size_t offset, TypeSlot& type);
  void set_hints(std::size_t offset, TypeSlot& type, const FieldHints& hints);

  // Takes the address of a pointer to a data member.
  [[nodiscard]] static std::size_t offset_of(const void* member);

 private:
  TypeRecord& record_;
};

}  // namespace vitrine::detail
