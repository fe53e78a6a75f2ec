#include "console/formats/vecs_table.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <new>
#include <utility>

#include "base/letters.hpp"
#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/schema_check.hpp"

namespace vitrine::formats {
namespace {

constexpr std::size_t vecs_block_heap = std::size_t{16} << 20;

struct VecsScalar {
  std::string_view name;
  Kind kind;
  std::uint32_t size;
};

// A long takes 64 bits, whichever system the game runs on. The small character types stay text,
// because "7" could be their number or their character.
constexpr VecsScalar vecs_scalars[] = {
    {"bool", Kind::boolean, 1},        {"char", Kind::character, 1},
    {"short", Kind::int16, 2},         {"unsigned short", Kind::uint16, 2},
    {"int", Kind::int32, 4},           {"unsigned int", Kind::uint32, 4},
    {"long", Kind::int64, 8},          {"unsigned long", Kind::uint64, 8},
    {"long long", Kind::int64, 8},     {"unsigned long long", Kind::uint64, 8},
    {"float", Kind::float32, 4},       {"double", Kind::float64, 8},
    {"long double", Kind::float64, 8}, {"std::string", Kind::string, 8}};

// Games stream shorts and bools into strings, where their locale may group the digits.
VecsNumber number_in_string(std::string_view text) {
  if (text == "true" || text == "false") return {.magnitude = text == "true" ? 1 : 0};
  VecsNumber number{.negative = text.starts_with('-')};
  std::size_t group = 0;
  bool grouped = false;
  for (const char c : text.substr(number.negative ? 1 : 0)) {
    if (text::is_digit(c) && number.magnitude < std::uint64_t{1} << 60) {
      number.magnitude = number.magnitude.value_or(0) * 10 + static_cast<unsigned>(c - '0');
      ++group;
    } else if (group != 0 && std::string_view(".,' ").find(c) != text.npos) {
      grouped = true;
      group = 0;
    } else {
      return {};
    }
  }
  return grouped && group != 3 ? VecsNumber() : number;
}

bool integer_fits(Kind kind, std::uint32_t size, std::uint64_t magnitude, bool negative) {
  const std::uint64_t most = ~std::uint64_t{0} >> (64 - 8 * size);
  if (!is_signed(kind)) return magnitude <= (negative ? 0 : most);
  return magnitude <= most / 2 + (negative ? 1 : 0);
}

}  // namespace

SchemaType vecs_stored_type(const std::string& name) {
  for (const VecsScalar& scalar : vecs_scalars) {
    if (scalar.name != name) continue;
    return {.name = name, .kind = scalar.kind, .size = scalar.size, .memory_size = scalar.size};
  }
  return {.name = name, .size = sizeof(HeapRange), .text_offset = 0};
}

VecsTableBuilder::VecsTableBuilder(const Schema& schema, const VecsLayout& layout,
                                   detail::BufferArena& arena, Numbers numbers)
    : arena_(arena),
      tag_count_(layout.tags.size()),
      numbers_(numbers),
      lanes_(layout.values.size()) {
  for (std::size_t i = 0; i < lanes_.size(); ++i) {
    Lane& lane = lanes_[i];
    lane.expected = "the text of the handle";
    if (!layout.values[i]) continue;
    const SchemaType& type = schema.types[schema.components[*layout.values[i]].type];
    lane.hidden = false;
    lane.kind = type.kind;
    lane.size = type.size;
    lane.expected = "a value of the type " + type.name.substr(0, 100);
    table_.components.push_back(*layout.values[i]);
  }
  table_.components.insert(table_.components.end(), layout.tags.begin(), layout.tags.end());
}

// 1,500000 is one value or two. Only one of the readings gives a row its right length.
void VecsTableBuilder::read_values(VecsScanner& in) {
  if (!in.ok()) return;
  const std::size_t start = in.offset();
  for (const bool commas : {decimal_commas_, !decimal_commas_}) {
    read_list(in, commas);
    if (in.ok()) {
      decimal_commas_ = commas;
      return;
    }
    in.restart_at(start);
  }
  read_list(in, decimal_commas_);
}

void VecsTableBuilder::read_list(VecsScanner& in, bool decimal_commas) {
  const auto fail_on_length = [&](const char* symbol) {
    in.fail(symbol + (", since the archetype has " + std::to_string(lanes_.size())) + " columns");
  };
  in.expect('[', "'[' and the entity's values");
  for (Lane& lane : lanes_) {
    if (&lane != lanes_.data() && !in.accept(',')) return fail_on_length("',' and another value");
    if (!accept_usual_value(in, lane)) read_value(in, lane, decimal_commas);
  }
  if (!in.accept(']')) fail_on_length("']'");
}

inline bool VecsTableBuilder::accept_usual_value(VecsScanner& in, Lane& lane) {
  if (lane.hidden) return in.accept_exactly(R"("<unknown>")");
  if (double value = 0; is_floating(lane.kind)) {
    return in.accept_six_decimals(value) && (stage_real(lane, value), true);
  }
  if (lane.size < 4 || !is_whole(lane.kind)) return false;
  const std::size_t start = in.offset();
  if (!in.accept_digits(lane.staged)) return false;
  if (lane.staged <= INT32_MAX) return true;
  in.restart_at(start);
  return false;
}

void VecsTableBuilder::read_value(VecsScanner& in, Lane& lane, bool decimal_commas) const {
  if (is_floating(lane.kind)) return read_real(in, lane, decimal_commas);
  if (is_whole(lane.kind) && lane.kind != Kind::character) return read_integer(in, lane);

  const bool may_be_bare = lane.kind == Kind::opaque && numbers_ == Numbers::in_any_spelling;
  const bool is_bare = in.peek() != '"' && may_be_bare;
  const std::size_t start = in.offset();
  const std::string_view text = is_bare ? in.skip_value() : in.read_string(lane.expected.c_str());
  if (lane.hidden) return;
  if (lane.kind == Kind::character) {
    // A tool that reads the file as Latin-1 and writes UTF-8 makes two bytes of one.
    const bool widened = text.size() == 2 && (text[0] == '\xc2' || text[0] == '\xc3');
    if (text.size() != 1 && !widened) return in.fail_at(start, "a string of one byte for a char");
    lane.staged = static_cast<unsigned char>(widened ? text[0] << 6 | (text[1] & 0x3f) : text[0]);
    return;
  }
  lane.heap.shrink_to(lane.kept_heap);
  if (!lane.heap.fits(text.size())) return in.fail_at(start, "a string of less than 4 GiB");
  lane.staged = std::bit_cast<std::uint64_t>(lane.heap.append(detail::text_bytes(text)));
}

void VecsTableBuilder::read_integer(VecsScanner& in, Lane& lane) const {
  const bool quoted = in.peek() == '"';
  const std::size_t start = in.offset();
  VecsNumber number =
      quoted ? number_in_string(in.read_string("")) : in.read_number(lane.expected.c_str());
  if (numbers_ == Numbers::as_the_game_writes) {
    if (quoted != (lane.size < 4)) number.magnitude.reset();
  } else if (!quoted && !number.magnitude && std::abs(number.real) < 0x1p53 &&
             std::trunc(number.real) == number.real) {
    number.magnitude = static_cast<std::uint64_t>(std::abs(number.real));
  }
  if (!number.magnitude ||
      !integer_fits(lane.kind, lane.size, *number.magnitude, number.negative)) {
    return in.fail_at(start, lane.expected);
  }
  lane.staged = number.negative ? 0 - *number.magnitude : *number.magnitude;
  if (lane.kind == Kind::boolean) lane.staged = lane.staged != 0 ? 1 : 0;
}

void VecsTableBuilder::read_real(VecsScanner& in, Lane& lane, bool decimal_commas) const {
  // JSON libraries write null for what is not a number.
  double value = std::numeric_limits<double>::quiet_NaN();
  if (!in.accept_null()) {
    const std::size_t start = in.offset();
    const VecsNumber number = in.read_number(lane.expected.c_str(), decimal_commas);
    value = number.real;
    const bool too_large = lane.kind == Kind::float32 && !Number(value).to<float>();
    if (too_large || (number.magnitude && numbers_ == Numbers::as_the_game_writes)) {
      return in.fail_at(start, lane.expected);
    }
  }
  stage_real(lane, value);
}

void VecsTableBuilder::stage_real(Lane& lane, double value) {
  if (lane.kind == Kind::float32) {
    lane.staged = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  } else {
    lane.staged = std::bit_cast<std::uint64_t>(value);
  }
}

void VecsTableBuilder::add_row(Entity entity) {
  entities_.push_back(entity);
  bool full = entities_.size() == max_block_rows;
  for (Lane& lane : lanes_) {
    if (lane.hidden) continue;
    // All eight bytes are written, and those beyond the record given back.
    const std::size_t at = lane.records.extend(sizeof lane.staged);
    detail::store_bytes(lane.records.data() + at, lane.staged);
    lane.records.shrink_to(at + lane.size);
    lane.kept_heap = lane.heap.size();
    full = full || lane.kept_heap > vecs_block_heap;
  }
  if (full) close_block();
}

void VecsTableBuilder::close_block() {
  if (entities_.empty()) return;
  Block block{.rows = static_cast<std::uint32_t>(entities_.size()), .entities = entities_};
  for (const Lane& lane : lanes_) {
    if (!lane.hidden)
      block.columns.push_back({lane.records.bytes(), lane.heap.bytes().first(lane.kept_heap)});
  }
  block.columns.resize(block.columns.size() + tag_count_);
  detail::Buffer memory = arena_.allocate(detail::packed_size(block));
  if (!memory.owner) throw std::bad_alloc();
  table_.blocks.push_back(detail::pack_block(std::move(block), std::move(memory)));

  entities_.clear();
  for (Lane& lane : lanes_) {
    lane.records.clear();
    lane.heap.clear();
    lane.kept_heap = 0;
  }
}

Table VecsTableBuilder::finish() {
  close_block();
  return std::move(table_);
}

}  // namespace vitrine::formats
