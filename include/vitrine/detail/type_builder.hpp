// The seam between the thin templates, which only report what the compiler knows about a type, and
// src/game/reflect, which turns that into a TypeInfo.
#pragma once

#include <vitrine/detail/signature.hpp>
#include <vitrine/type_info.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <span>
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

template <class T>
VITRINE_HIDDEN void describe_type(TypeBuilder& builder);

template <class T>
VITRINE_HIDDEN inline TypeSlot type_slot{&describe_type<T>, nullptr};

// Tells, as the program starts, that a type's name may not be the one in its signature.
bool note_as_renamed(const char* signature) noexcept;
template <class T>
VITRINE_HIDDEN inline const bool noted_as_renamed = note_as_renamed(type_signature<T>());

// Turns any compiler's spelling of a type into the one that TypeInfo::name has.
std::string portable_type_name(std::string_view spelled);

// Operations that many types share.
void construct_zeroed(const TypeInfo& type, void* target);
void copy_bytes(const TypeInfo& type, void* target, const void* source);
void move_bytes(const TypeInfo& type, void* target, void* source);
void clear_no_padding(const TypeInfo& type, void* object);
std::string long_double_text(const TypeInfo& type, const void* object);
std::string stream_text(void (*write)(std::ostream&, const void*), const void* object);

// UTF-8 from and to code units of 2 or 4 bytes. Units that are no valid text come back unchanged.
std::string narrow_text(const void* units, std::size_t count, std::size_t unit_size);
// Returns the number of units, for which `units` has room if it has one for each byte. It is past
// the text's size if the text is not UTF-8.
std::size_t widen_text(std::string_view text, void* units, std::size_t unit_size);

// How a value is read and written through a proxy: see TypeInfo::proxy.
struct ProxyAccess {
  TypeSlot* type = nullptr;
  decltype(TypeOperations::get) get = nullptr;
  decltype(TypeOperations::set) set = nullptr;
  bool may_refuse = false;
  const void* callables = nullptr;  // Copied, as bytes.
  std::size_t callables_size = 0;
};

// A member of a class that the compiler has told of.
struct FoundMember {
  const char* name = nullptr;
  TypeSlot* type = nullptr;
  std::size_t first_bit = 0;
  std::size_t bits = 0;  // Of a bit-field.
};

// One line of clang's __builtin_dump_struct.
struct DumpedLine {
  const char* indent = nullptr;
  const char* name = nullptr;          // Null for a base.
  const char* spelled_type = nullptr;  // Of a base or a plain struct, whose members follow.
  TypeSlot* type = nullptr;
  TypeSlot* as_std_array = nullptr;  // Of a C array, which may be the inside of one.
  const volatile void* address = nullptr;
  std::size_t bits = 0;  // A bit-field has these two instead of an address.
  std::uint64_t value = 0;
};

struct MemberDump;
using DumpMembers = void (*)(const void* object, MemberDump& dump);
void add_line(MemberDump& dump, const DumpedLine& line);

// A plain struct that has a description. clang does not give the type of a member that is one, so
// it is looked for among these.
struct DescribedStruct {
  DescribedStruct(const DescribedStruct*& newest, TypeSlot& slot, const char* spelled) noexcept
      : type(&slot), signature(spelled), next(newest) {
    newest = this;
  }
  TypeSlot* type;
  const char* signature;
  const DescribedStruct* next;
};

class TypeBuilder {
 public:
  explicit TypeBuilder(TypeRecord& record) : record_(record) {}

  // The template in the signature has `before` arguments and then the values, of which all but the
  // first `needed` are its defaults.
  void note_defaults(const char* signature, std::size_t before, const char* values,
                     std::size_t needed);

  void note_linker_name(const char* mangled);

  // The first call but for those. Until the second, a type that contains this one sees only these
  // facts.
  TypeInfo& begin(const char* signature, std::size_t size, std::size_t alignment, Kind kind);
  void begin_scalar(const char* signature, std::size_t size, std::size_t alignment, Kind kind);

  [[nodiscard]] TypeInfo& info();
  void set_name(std::string_view name);
  void set_element(TypeSlot& element);
  void set_array(TypeSlot& element, std::size_t count);
  void set_enumerators(TypeSlot& underlying, const char* signature);
  void add_enumerator_run(const char* signature, std::uint64_t first);
  void add_enumerator(std::string_view name, std::int64_t value);

  // Zeroed memory that stands in for an object, to measure offsets in.
  [[nodiscard]] void* sample();
  [[nodiscard]] std::size_t offset_in_sample(const volatile void* member);
  void set_fields(const char* signature, const volatile void* const* addresses,
                  TypeSlot* const* types, std::size_t count);
  // Both are false, and add nothing, unless all the members are safe to read and to write.
  bool set_members(std::span<const FoundMember> members);
  bool set_dumped_members(DumpMembers dump, const DescribedStruct* described);
  // Both replace what is known of the field with that offset and type.
  void add_field(std::string_view name, std::size_t offset, TypeSlot& type,
                 const FieldHints& hints = {});
  void set_hints(std::size_t offset, TypeSlot& type, const FieldHints& hints);
  void add_property(std::string_view name, const ProxyAccess& access, const FieldHints& hints);
  // Gives the property of that name the range that its setter takes.
  void measure_bit_field(std::string_view name);
  void set_proxy(const ProxyAccess& access);
  void save_bytes();

  // These two name the field themselves: "_0" for a tuple's, and an alternative by its type.
  void add_tuple_item(const volatile void* address_in_sample, TypeSlot& type);
  void add_alternative(TypeSlot& alternative);
  // For a type whose only content is one object of the other.
  void look_like(TypeSlot& content);
  // Call it after add_field, if the fields are all that the type has.
  void derive_padding();
  // What has been found so far is dropped if the type's own description lists a field. Its padding
  // is then cleared as before the guess.
  void mark_as_guessed(decltype(TypeOperations::clear_padding) clear_own_padding);

  // Takes the address of a pointer to a data member.
  [[nodiscard]] static std::size_t offset_of(const void* member);

 private:
  void drop_guesses();

  TypeRecord& record_;
};

}  // namespace vitrine::detail
