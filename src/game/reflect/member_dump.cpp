// Reads a class's members out of what clang's __builtin_dump_struct says of a made-up object. It
// tells a member's address, but only the value of a bit-field, and only the parts of a plain
// struct.
#include "base/bytes.hpp"
#include "game/reflect/base_table.hpp"
#include "game/reflect/composite_operations.hpp"
#include "game/reflect/found_members.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace vitrine::detail {

struct MemberDump {
  std::vector<DumpedLine> lines;
};

void add_line(MemberDump& dump, const DumpedLine& line) { dump.lines.push_back(line); }

namespace {

using reflect::PlacedMember;

class DumpReader {
 public:
  // Every word points to a table, so references and virtual bases show by lying outside the object.
  DumpReader(TypeRecord& record, DumpMembers dump, const DescribedStruct* described)
      : record_(record),
        dump_(dump),
        described_(described),
        size_(round_up_to(record.info.size, word_size)),
        memory_(room() + record.info.alignment),
        object_(aligned_up(memory_.data(), record.info.alignment)) {
    for (std::size_t at = 0; at < room(); at += word_size)
      (at < size_ ? outwards_ : no_further_).point_from(object_ + at);
    lines_ = dumped();
    first_bits_.assign(lines_.size(), unplaced);
  }

  bool read() {
    std::vector<PlacedMember> members;
    return place_members() && place_bit_fields() && read_members("", members) &&
           reflect::take_members(record_, members);
  }

 private:
  static constexpr std::size_t unplaced = ~std::size_t{0};
  static constexpr std::size_t word_size = sizeof(void*);

  // A trivial class has no virtual base, for which there would have to be room behind it.
  [[nodiscard]] std::size_t room() const { return record_.info.trivial ? size_ : 4 * size_; }

  [[nodiscard]] std::vector<DumpedLine> dumped() const {
    MemberDump dump;
    dump_(object_, dump);
    return std::move(dump.lines);
  }

  bool place_members() {
    for (std::size_t at = 0; at < lines_.size(); ++at) {
      if (lines_[at].spelled_type != nullptr || lines_[at].bits != 0) continue;
      const std::size_t offset = reinterpret_cast<std::uintptr_t>(lines_[at].address) -
                                 reinterpret_cast<std::uintptr_t>(object_);
      if (lines_[at].type == nullptr || offset >= record_.info.size) return false;
      first_bits_[at] = 8 * offset;
    }
    return true;
  }

  // Flips each bit between the other members, and sees which bit-field changes.
  bool place_bit_fields() {
    auto missing = std::ranges::count_if(lines_, [](auto& line) { return line.bits != 0; });
    if (missing == 0) return true;
    const std::vector<bool> taken = bytes_of_members();
    for (std::size_t word = 0; word < size_ && missing > 0; word += word_size) {
      const auto first = taken.begin() + static_cast<std::ptrdiff_t>(word);
      const bool is_bare = std::count(first, first + word_size, true) == 0;
      if (is_bare && !record_.info.trivial && !holds_bit_field(word)) continue;
      for (std::size_t bit = 8 * word; bit < 8 * (word + word_size); ++bit) {
        if (taken[bit / 8]) continue;
        const std::byte flipped = std::byte{1} << bit % 8;
        object_[bit / 8] ^= flipped;
        const std::size_t at = changed_line();
        object_[bit / 8] ^= flipped;
        if (at == lines_.size() || first_bits_[at] != unplaced) continue;
        first_bits_[at] = bit;
        --missing;
      }
    }
    return missing == 0;
  }

  [[nodiscard]] std::vector<bool> bytes_of_members() const {
    std::vector<bool> taken(size_);
    for (std::size_t at = 0; at < lines_.size(); ++at) {
      if (first_bits_[at] == unplaced) continue;
      const TypeInfo& type = resolve(*lines_[at].type);
      const std::size_t first = first_bits_[at] / 8;
      for (std::size_t byte = first; !type.empty && byte < std::min(first + type.size, size_);)
        taken[byte++] = true;
    }
    return taken;
  }

  // It could be a pointer that is followed, so it is changed only into another good one.
  bool holds_bit_field(std::size_t word) {
    outwards_too_.point_from(object_ + word);
    const bool has_changed = changed_line() != lines_.size();
    outwards_.point_from(object_ + word);
    return has_changed;
  }

  [[nodiscard]] std::size_t changed_line() const {
    const std::vector<DumpedLine> now = dumped();
    std::size_t at = 0;
    while (at < now.size() && now[at].value == lines_[at].value) ++at;
    return at;
  }

  // Takes the lines that are indented further than `outer`.
  bool read_members(std::string_view outer, std::vector<PlacedMember>& members) {
    while (next_ < lines_.size() && std::strlen(lines_[next_].indent) > outer.size()) {
      const std::size_t at = next_++;
      const DumpedLine& line = lines_[at];
      if (line.spelled_type == nullptr) {
        members.push_back({line.name, &resolve(*line.type), first_bits_[at], line.bits});
      } else if (line.name == nullptr) {
        const std::size_t before = members.size();
        if (!read_members(line.indent, members)) return false;
        if (is_library_name(line.spelled_type) && members.size() != before) return false;
      } else if (!read_struct(line, members)) {
        return false;
      }
    }
    return true;
  }

  bool read_struct(const DumpedLine& line, std::vector<PlacedMember>& members) {
    const std::size_t first = next_;
    std::vector<PlacedMember> parts;
    if (!read_members(line.indent, parts)) return false;
    if (parts.size() == 1 && lines_[first].as_std_array != nullptr &&
        (parts[0].name == "_M_elems" || parts[0].name == "__elems_" || parts[0].name == "_Elems")) {
      members.push_back({line.name, &resolve(*lines_[first].as_std_array), parts[0].first_bit});
      return true;
    }
    TypeRecord& stand_in = record_.stand_ins.emplace_front();
    std::string_view spelled = line.spelled_type;
    if (spelled.starts_with("const ")) spelled.remove_prefix(6);
    stand_in.info.name = stand_in.keep(portable_type_name(spelled));
    const std::size_t after = members.empty() ? 0 : (members.back().end_bit() + 7) / 8;
    const std::size_t start = lay_out(stand_in.info, parts, std::min(after, record_.info.size - 1));
    if (!stand_in.info.empty && !fill(stand_in, parts)) return false;
    const TypeInfo* described = find_described(stand_in.info);
    members.push_back({line.name, described != nullptr ? described : &stand_in.info, 8 * start});
    return true;
  }

  static std::span<const FieldInfo> declared_fields(const TypeInfo& type) {
    const TypeRecord* record = record_of(type);
    if (record != nullptr && !record->declared_fields.empty()) return record->declared_fields;
    return type.kind == Kind::structure ? type.fields : std::span<const FieldInfo>();
  }

  static bool has_same_members(const TypeInfo& one, const TypeInfo& other) {
    if (&one == &other || (one.proxy != nullptr && one.proxy == other.proxy)) return true;
    const std::span<const FieldInfo> fields = declared_fields(one);
    return (one.empty ? other.empty : !fields.empty()) && one.size == other.size &&
           std::ranges::equal(fields, declared_fields(other), [](auto& first, auto& second) {
             return first.name == second.name && first.offset == second.offset &&
                    has_same_members(*first.type, *second.type);
           });
  }

  // The source may have left out its namespaces, so it must be the only one that fits.
  [[nodiscard]] const TypeInfo* find_described(const TypeInfo& stand_in) const {
    const TypeInfo* found = nullptr;
    for (const DescribedStruct* one = described_; one != nullptr; one = one->next) {
      const std::string name =
          "::" + portable_type_name(reflect::type_in_signature(one->signature));
      if (!name.ends_with("::" + std::string(stand_in.name))) continue;
      const TypeInfo& type = resolve(*one->type);
      if (has_same_members(type, stand_in) && std::exchange(found, &type) != nullptr)
        return nullptr;
    }
    return found;
  }

  // Works out a struct's size from its parts, whose places then count from its start. Returns that.
  static std::size_t lay_out(TypeInfo& type, std::vector<PlacedMember>& parts,
                             std::size_t if_empty) {
    std::size_t start = unplaced;
    std::size_t end = 0;
    bool is_packed = false;
    for (const PlacedMember& part : parts) {
      if (part.type->empty) continue;
      start = std::min(start, part.first_bit / 8);
      end = std::max(end, (part.end_bit() + 7) / 8);
      type.alignment = std::max(type.alignment, part.type->alignment);
      is_packed = is_packed || (part.bits == 0 && part.first_bit / 8 % part.type->alignment != 0);
    }
    type.kind = Kind::structure;
    type.trivial = std::ranges::all_of(parts, [](auto& part) { return part.type->trivial; });
    type.empty = start == unplaced;
    if (is_packed) type.alignment = 1;
    start = type.empty ? if_empty : start - start % type.alignment;
    type.size = type.empty ? 1 : round_up_to(end - start, type.alignment);
    for (PlacedMember& part : parts) part.first_bit -= std::min(part.first_bit, 8 * start);
    if (type.trivial)
      type.operations = {.construct = &construct_zeroed, .copy = &copy_bytes, .move = &move_bytes};
    return start;
  }

  static bool fill(TypeRecord& stand_in, const std::vector<PlacedMember>& parts) {
    if (!reflect::take_members(stand_in, parts)) return false;
    if (std::ranges::none_of(parts, &PlacedMember::bits))
      reflect::derive_lifetime_from_parts(stand_in.info);
    return true;
  }

  TypeRecord& record_;
  DumpMembers dump_;
  const DescribedStruct* described_;
  std::size_t size_;
  std::vector<std::byte> memory_;
  std::byte* object_;
  BaseTable outwards_{size_, 0};
  BaseTable outwards_too_{size_, BaseTable::page - 1};  // Its address has other low bits.
  BaseTable no_further_{0, 0};
  std::vector<DumpedLine> lines_;
  std::vector<std::size_t> first_bits_;
  std::size_t next_ = 0;
};

}  // namespace

bool TypeBuilder::set_dumped_members(DumpMembers dump, const DescribedStruct* described) {
  return DumpReader(record_, dump, described).read();
}

}  // namespace vitrine::detail
