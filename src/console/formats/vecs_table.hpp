// Turns the rows of a VECS archetype, which are lists of values in text, into typed columns.
#pragma once

#include <vitrine/snapshot.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer_pool.hpp"
#include "console/formats/vecs_scanner.hpp"
#include "game/snapshot/heap_builder.hpp"

namespace vitrine::formats {

// How a type of this readable name is stored: as a number, a string, or opaque with its text.
[[nodiscard]] SchemaType vecs_stored_type(const std::string& name);

struct VecsLayout {
  // What each of a row's values is; nothing for the handle, which is hidden.
  std::vector<std::optional<ComponentIndex>> values;
  std::vector<ComponentIndex> tags;
};

class VecsTableBuilder {
 public:
  enum class Numbers : std::uint8_t {
    as_the_game_writes,  // A floating value has decimals, and an integer has none.
    in_any_spelling,     // A file may have been through other tools.
  };

  // All three must outlive the builder. A lack of memory throws std::bad_alloc.
  VecsTableBuilder(const Schema& schema, const VecsLayout& layout, detail::BufferArena& arena,
                   Numbers numbers);

  // Reads a row's list of values, which add_row() then keeps. A fault is left in the scanner.
  void read_values(VecsScanner& in);
  void add_row(Entity entity);

  [[nodiscard]] bool saw_decimal_commas() const { return decimal_commas_; }
  [[nodiscard]] Table finish();

 private:
  struct Lane {
    bool hidden = true;
    Kind kind = Kind::opaque;
    std::uint32_t size = 0;
    std::string expected;
    std::uint64_t staged = 0;  // the record of the row that was read last
    std::size_t kept_heap = 0;
    detail::HeapBuilder records;
    detail::HeapBuilder heap;
  };

  void read_list(VecsScanner& in, bool decimal_commas);
  static bool accept_usual_value(VecsScanner& in, Lane& lane);
  static void stage_real(Lane& lane, double value);
  void read_value(VecsScanner& in, Lane& lane, bool decimal_commas) const;
  void read_integer(VecsScanner& in, Lane& lane) const;
  void read_real(VecsScanner& in, Lane& lane, bool decimal_commas) const;
  void close_block();

  detail::BufferArena& arena_;
  const std::size_t tag_count_;
  const Numbers numbers_;
  bool decimal_commas_ = false;
  std::vector<Lane> lanes_;
  std::vector<Entity> entities_;
  Table table_;
};

}  // namespace vitrine::formats
