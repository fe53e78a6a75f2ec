#include "engine/assets/library.hpp"

#include <algorithm>
#include <exception>
#include <map>
#include <type_traits>

#include "engine/assets/asset_file.hpp"
#include "engine/assets/built_in.hpp"
#include "engine/assets/decoders.hpp"
#include "engine/assets/image_file.hpp"
#include "engine/assets/loader.hpp"

namespace vitrine::assets {

namespace {

// What differs between the kinds of asset.
template <class T>
struct AssetKind {
  std::optional<T> (*built_in)(std::string_view name);
  Result<T> (*read)(const std::string& path, std::span<const std::byte> bytes, ModelNotes& notes);
  T (*while_loading)();
  T (*after_failure)();
};

template <auto Decode>
auto from_bytes(const std::string& /*path*/, std::span<const std::byte> bytes,
                ModelNotes& /*notes*/) {
  return Decode(bytes);
}

Font fallback_font() { return built_in_font("").value(); }
SoundClip silence() { return {}; }

constexpr AssetKind<Image> image_kind{built_in_image, from_bytes<decode_image>, clear_image,
                                      broken_image};
constexpr AssetKind<Font> font_kind{built_in_font, from_bytes<decode_font>, fallback_font,
                                    fallback_font};
constexpr AssetKind<SoundClip> sound_kind{
    [](std::string_view name) { return name.empty() ? std::optional(silence()) : std::nullopt; },
    from_bytes<decode_sound>, silence, silence};
constexpr AssetKind<Model> model_kind{built_in_model,
                                      [](const std::string& path, std::span<const std::byte>,
                                         ModelNotes& notes) { return read_model(path, notes); },
                                      [] { return Model{}; }, broken_model};

// An error starts with the path.
template <class T>
Result<T> read_asset(const AssetKind<T>& kind, const std::string& path, ModelNotes& notes) try {
  const Result<detail::Buffer> file = read_asset_file(path);
  if (!file) return file.error();
  Result<T> value = kind.read(path, file->bytes, notes);
  if (!value) return Error{path + ": " + value.error().message};
  return value;
} catch (const std::exception& failure) {
  return Error{path + ": " + failure.what()};
}

template <class T>
using Shelf = std::map<std::string, Asset<T>, std::less<>>;

}  // namespace

struct Library::Shelves {
  explicit Shelves(LibraryOptions chosen) : options(std::move(chosen)), loader(options.watch) {}

  template <class T>
  const Asset<T>& find(Shelf<T>& shelf, const AssetKind<T>& kind, std::string_view name) {
    if (const auto known = shelf.find(name); known != shelf.end()) return known->second;
    const auto index = static_cast<std::uint32_t>(shelf.size());
    Asset<T>& asset = shelf[std::string(name)];
    asset.name = name;
    asset.index = index;
    if (std::optional<T> value = kind.built_in(name)) {
      asset.value = share(asset.name, std::move(*value));
      asset.state = State::ready;
      return asset;
    }
    asset.value = std::make_shared<const T>(kind.while_loading());
    ++loading;
    const std::string path = path_of(asset.name);
    loader.add(
        path, [this, &asset, &kind, path] { return load(asset, kind, path); }, options.background);
    return asset;
  }

  template <class T>
  [[nodiscard]] std::shared_ptr<const T> share(const std::string& name, T value) const {
    if constexpr (std::is_same_v<T, Font>) {
      value.when_full([report = options.report, name] {
        if (!report) return;
        report(true, name +
                         ": the font has reached its limit of about 2,000 different characters, "
                         "so new ones show as boxes; give some text a copy of the font's file");
      });
    }
    return std::make_shared<const T>(std::move(value));
  }

  [[nodiscard]] std::string path_of(std::string name) const {
    std::replace(name.begin(), name.end(), '\\', '/');
    const bool absolute = name.starts_with('/') || name.find(":/") == 1;
    return absolute || options.folder.empty() ? name : options.folder + '/' + name;
  }

  // On the loader's thread, so it touches `asset` only in what it returns.
  template <class T>
  Loader::Outcome load(Asset<T>& asset, const AssetKind<T>& kind, const std::string& path) {
    ModelNotes notes;
    Result<T> read = read_asset(kind, path, notes);
    std::string problem = read ? "" : read.error().message;
    auto value = share<T>(path, read ? std::move(*read) : kind.after_failure());
    return {std::move(notes.files), [this, &asset, value, problem, warnings = notes.warnings] {
              const bool first = asset.state == State::loading;
              loading -= first;
              asset.value = value;
              asset.problem = problem;
              asset.state = problem.empty() ? State::ready : State::failed;
              ++asset.version;
              ++version;
              if (!options.report) return;
              if (!problem.empty()) options.report(true, problem + "; a placeholder stands in");
              if (problem.empty() && !first) options.report(false, "Reloaded " + asset.name);
              for (const std::string& warning : warnings) {
                options.report(true, asset.name + ": " + warning);
              }
            }};
  }

  LibraryOptions options;
  Shelf<Image> images;
  Shelf<Model> models;
  Shelf<SoundClip> sounds;
  Shelf<Font> fonts;
  std::size_t loading = 0;
  std::uint64_t version = 0;
  Loader loader;  // Last, so that its thread ends first.
};

Library::Library(LibraryOptions options)
    : shelves_(std::make_unique<Shelves>(std::move(options))) {}

Library::~Library() = default;

const Asset<Image>& Library::image(std::string_view name) {
  return shelves_->find(shelves_->images, image_kind, name);
}

const Asset<Model>& Library::model(std::string_view name) {
  return shelves_->find(shelves_->models, model_kind, name);
}

const Asset<SoundClip>& Library::sound(std::string_view name) {
  return shelves_->find(shelves_->sounds, sound_kind, name);
}

const Asset<Font>& Library::font(std::string_view name) {
  return shelves_->find(shelves_->fonts, font_kind, name);
}

bool Library::poll() {
  const std::uint64_t before = shelves_->version;
  shelves_->loader.deliver();
  return shelves_->version != before;
}

bool Library::finish() {
  shelves_->loader.wait_until_idle();
  return poll();
}

std::size_t Library::loading() const { return shelves_->loading; }

std::uint64_t Library::version() const { return shelves_->version; }

}  // namespace vitrine::assets
