// Makes objects again from a snapshot that this process took of them. That has two steps: make an
// object (by loading, by copying, or with its defaults), and then lay parts of its record over it.
#pragma once

#include <vitrine/snapshot.hpp>

#include <cstddef>
#include <memory>
#include <optional>

#include "game/snapshot/comeback.hpp"
#include "game/snapshot/value_loader.hpp"

namespace vitrine::detail {

struct Overlay;
class SharedOverlay;

class ValueReviver {
 public:
  // `way` is the type's comeback, or `part`. The schema must outlive the reviver.
  static Result<ValueReviver> make(const Schema& schema, TypeIndex stored, const TypeInfo& live,
                                   Comeback way);

  // Refuses a column with a value that does not fit its live type.
  Status check(const Column& column, std::size_t rows) const;
  // Constructs `count` contiguous objects. `copies` are as many, for the way that needs them. The
  // way `part` needs a default constructor.
  void construct(const Column& column, std::size_t first_row, std::size_t count, const void* copies,
                 void* raw_memory, value::SharedObjects& shared) const;
  // The second step alone. It leaves an object's unseen parts as they are.
  void overlay(const Column& column, std::size_t row, void* object,
               value::SharedObjects& shared) const;

 private:
  ValueReviver(const TypeInfo& live, Comeback way, std::size_t record_size)
      : live_(&live), way_(way), record_size_(record_size) {}

  const TypeInfo* live_;
  Comeback way_;
  std::size_t record_size_;
  std::optional<ValueLoader> loader_;
  std::shared_ptr<const Overlay> overlay_;         // null if there is nothing to lay over
  std::shared_ptr<SharedOverlay> shared_overlay_;  // for copies that hold shared pointers
};

}  // namespace vitrine::detail
