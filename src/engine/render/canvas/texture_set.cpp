#include "engine/render/canvas/texture_set.hpp"

namespace vitrine::canvas {
namespace {

constexpr std::uint32_t page_side = 1024;
constexpr std::uint32_t largest_shared_side = 512;
// quad.glsl reads four mipmap levels at most, so images on this grid never bleed into each other.
constexpr std::uint32_t cell_side = 16;

std::uint32_t round_to_cells(std::uint32_t side) {
  return (side + cell_side - 1) / cell_side * cell_side;
}

const std::uint8_t* pixel_near(const assets::Image& image, int x, int y) {
  const auto column = static_cast<std::size_t>(std::clamp(x, 0, image.width - 1));
  const auto row = static_cast<std::size_t>(std::clamp(y, 0, image.height - 1));
  return &image.pixels[(row * static_cast<std::size_t>(image.width) + column) * 4];
}

// A clear pixel takes a neighbour's colour; filtering would otherwise give shapes a dark fringe.
void copy_pixel(const assets::Image& image, int x, int y, std::uint8_t* target) {
  std::memcpy(target, pixel_near(image, x, y), 4);
  if (target[3] != 0) return;
  for (int neighbour = 0; neighbour < 9; ++neighbour) {
    const std::uint8_t* found = pixel_near(image, x + neighbour % 3 - 1, y + neighbour / 3 - 1);
    if (found[3] != 0) std::memcpy(target, found, 3);
  }
}

}  // namespace

Sheet::Sheet(const Region& region, int columns, int rows)
    : texture_(region.texture), asked_columns_(columns), asked_rows_(rows) {
  const auto texels = [](std::uint32_t left, std::uint32_t top, std::uint32_t right,
                         std::uint32_t bottom) {
    return std::bit_cast<std::uint64_t>(
        Texels{static_cast<std::uint16_t>(left), static_cast<std::uint16_t>(top),
               static_cast<std::uint16_t>(right), static_cast<std::uint16_t>(bottom)});
  };
  const auto across = std::min(static_cast<std::uint32_t>(std::max(columns, 1)), region.width);
  const auto down = std::min(static_cast<std::uint32_t>(std::max(rows, 1)), region.height);
  const std::uint32_t wide = region.width / across;
  const std::uint32_t high = region.height / down;
  frames_ = static_cast<int>(across * down);
  columns_ = across;
  per_column_ = (std::uint64_t{1} << fraction_bits) / across + 1;
  first_ = texels(region.x, region.y, region.x + wide, region.y + high);
  step_right_ = texels(wide, 0, wide, 0);
  step_down_ = texels(0, high, 0, high);
}

void TextureSet::refresh() {
  if (library_version_ == library_.version()) return;
  library_version_ = library_.version();
  for (Entry& entry : entries_) {
    if (entry.version != entry.asset->version) place(entry);
  }
}

TextureSet::Entry& TextureSet::find(std::string_view name) {
  if (const auto known = by_name_.find(name); known != by_name_.end()) return *known->second;
  Entry& entry =
      entries_.emplace_back(Entry{std::string{name}, words_of(name), &library_.image(name)});
  by_name_.emplace(entry.name, &entry);
  place(entry);
  return entry;
}

void TextureSet::place(Entry& entry) {
  const assets::Image& image = *entry.asset->value;
  const auto width = static_cast<std::uint32_t>(image.width);
  const auto height = static_cast<std::uint32_t>(image.height);
  entry.version = entry.asset->version;
  entry.sheet = {};
  if (std::max(width, height) > largest_shared_side) {
    if (entry.own_texture == none) entry.own_texture = add({.image = entry.asset});
    entry.region = {entry.own_texture, 0, 0, width, height};
    return;
  }

  if (entry.region.width != width || entry.region.height != height) {
    entry.region = allocate(width, height);
  }
  Slot& slot = slots_[entry.region.texture];
  for (std::size_t y = 0; y < round_to_cells(height); ++y) {
    std::uint8_t* row = &slot.page[((entry.region.y + y) * page_side + entry.region.x) * 4];
    for (std::size_t x = 0; x < round_to_cells(width); ++x) {
      copy_pixel(image, static_cast<int>(x), static_cast<int>(y), row + x * 4);
    }
  }
  ++slot.page_version;
}

Region TextureSet::allocate(std::uint32_t width, std::uint32_t height) {
  const std::uint32_t wide = round_to_cells(width);
  const std::uint32_t high = round_to_cells(height);
  auto shelf = std::find_if(shelves_.begin(), shelves_.end(), [&](const Shelf& candidate) {
    return high <= candidate.height && candidate.height <= high * 2 &&
           candidate.used + wide <= page_side;
  });
  if (shelf == shelves_.end()) {
    Shelf next{.height = high};
    if (!shelves_.empty() && shelves_.back().y + shelves_.back().height + high <= page_side) {
      next.texture = shelves_.back().texture;
      next.y = shelves_.back().y + shelves_.back().height;
    } else {
      next.texture =
          add({.page = std::vector<std::uint8_t>(std::size_t{page_side} * page_side * 4)});
    }
    shelf = shelves_.insert(shelves_.end(), next);
  }
  const Region region{shelf->texture, shelf->used, shelf->y, width, height};
  shelf->used += wide;
  return region;
}

std::uint32_t TextureSet::add(Slot slot) {
  slots_.push_back(std::move(slot));
  return static_cast<std::uint32_t>(slots_.size() - 1);
}

TextureSet::PlacedFont TextureSet::font(std::string_view name) {
  const assets::Asset<assets::Font>& asset = library_.font(name);
  if (asset.index >= font_textures_.size()) font_textures_.resize(asset.index + 1, none);
  std::uint32_t& id = font_textures_[asset.index];
  if (id == none) id = add({.font = &asset});
  return {*asset.value, id};
}

Texture TextureSet::texture(std::uint32_t id) const {
  const Slot& slot = slots_[id];
  if (slot.image != nullptr) {
    const assets::Image& image = *slot.image->value;
    return {id, slot.image->version, image.width, image.height, image.pixels.data()};
  }
  if (slot.font != nullptr) {
    const assets::Font& font = *slot.font->value;
    const std::uint64_t version = std::uint64_t{slot.font->version} << 32 | font.atlas_version();
    return {id, version, font.atlas().width, font.atlas().height, font.atlas().pixels.data()};
  }
  return {id, slot.page_version, page_side, page_side, slot.page.data()};
}

}  // namespace vitrine::canvas
