// Turns values of a type as it was into objects of the type as it is, matched once for many values.
// Loading a save does it from stored records, and redefining a component from live objects.
//
// Fields match by name or by FieldHints::renamed_from, and enumerators by name. A field that is new
// keeps its default, and one that has gone is skipped. Numbers may change type and arrays length.
#pragma once

#include <vitrine/status.hpp>

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "game/value/containers.hpp"
#include "game/value/durations.hpp"
#include "game/value/enum_map.hpp"

namespace vitrine::value {

// How the values of one old type become objects of one live type.
template <class Old>
struct MigrationStep {
  enum class Action : std::uint8_t {
    keep_default,
    copy,   // The old bytes are the object.
    move,   // from a live object of the same type
    bytes,  // The old record starts with the object, whose members were not seen then.
    clear,
    number,
    string,
    fields,
    elements,
    proxy,  // `element` sets the proxy.
  };
  struct Field {
    const FieldInfo* live = nullptr;
    std::size_t old_offset = 0;
    const MigrationStep* step = nullptr;
  };

  Action action = Action::keep_default;
  Old old;
  const TypeInfo* live = nullptr;
  bool may_refuse = true;  // Some value, here or further in, might not fit.

  std::optional<EnumMap> enumerators;  // if their numbers have changed
  std::optional<UnitChange> unit;
  std::vector<Field> fields;
  std::vector<const typename Old::Field*> lost_alternatives;
  std::vector<std::byte> hidden_bits;  // what to take from the old bytes besides the fields
  const MigrationStep* element = nullptr;
};

// For a shared pointer that is stored without its value: that value, or absent.
using FindShared = std::function<Stored(Stored pointer)>;

// The shared objects that have been loaded from one snapshot, so that all their holders get them.
class SharedObjects {
 public:
  SharedObjects() = default;
  // The holder that stores an object's value may never be loaded, as when its field has gone.
  explicit SharedObjects(FindShared find) : find_(std::move(find)) {}

  // For a rollback: holders that were stored with this pointer's object get that very one again.
  void adopt(Live pointer);
  // Makes the pointer lead to the object of that identity. True if that has yet to get its value.
  bool share(Live pointer, std::uint64_t identity, bool has_value);

  // These take a pointer that is stored without its value, and give that only once for each live
  // type that it leads to: to be checked, and after share() to be set.
  [[nodiscard]] Stored value_to_check(Stored pointer, const TypeInfo& live);
  [[nodiscard]] Stored value_to_set(Stored pointer, const TypeInfo& live_pointer);

  // With no objects, but for the same snapshot. This one must outlive it.
  [[nodiscard]] SharedObjects afresh() const { return SharedObjects(std::cref(find_)); }

 private:
  using Key = std::pair<std::uint64_t, const TypeInfo*>;
  struct Object {
    reflect::ScratchObject pointer;
    bool has_value = false;
    bool is_adopted = false;

    // One that was made const may lie in memory that cannot be written.
    [[nodiscard]] bool awaits_value(const TypeInfo& live_pointer) const {
      return !has_value && !(is_adopted && live_pointer.read_only);
    }
  };

  FindShared find_;
  std::map<Key, Object> objects_;
  std::set<Key> checked_;
};

template <class Old>
class Migration {
 public:
  // Both types must outlive it. Where a part of a stored type cannot become the live one, it fails
  // and names the field. From a live type it cannot fail: such a part keeps its default.
  Status match(Old old, const TypeInfo& live);

  [[nodiscard]] const MigrationStep<Old>& root() const { return steps_.front(); }
  [[nodiscard]] bool is_memcpy() const { return root().action == MigrationStep<Old>::Action::copy; }

  [[nodiscard]] bool may_refuse() const { return root().may_refuse || needs_trial_; }
  // Why a part of the value does not fit, naming it; or nothing if all do.
  [[nodiscard]] std::optional<std::string> misfit(Cursor<Old> value, SharedObjects& shared) const;
  // Sets an object that has its defaults, which the parts that do not fit keep. Stored pointers
  // become null. A live value may be moved from.
  void assign(Cursor<Old> value, void* object, SharedObjects& shared) const;

 private:
  std::deque<MigrationStep<Old>> steps_;
  bool needs_trial_ = false;  // Only trying tells whether a value fits, as with a setter.
};

}  // namespace vitrine::value
