#include "game/ecs/type_catalog.hpp"

#include "game/reflect/renamed_types.hpp"
#include "game/reflect/signature_text.hpp"

#include "base/checksum.hpp"
#include "base/file_io.hpp"
#include "game/ecs/library_pins.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace vitrine::detail::inline ecs {
namespace {

// Entries come and go while static objects are built and destroyed, so these need neither.
constinit const CatalogEntry* newest_entry = nullptr;
constinit std::atomic_flag catalog_busy;

struct CatalogLock : Immovable {
  CatalogLock() {
    while (catalog_busy.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
  }
  ~CatalogLock() { catalog_busy.clear(std::memory_order_release); }
};

// A file that cannot be read is taken for one that was never seen before.
std::uint64_t hash_file(const std::string& path) {
  Result<InputFile> file = InputFile::open(path);
  std::vector<std::byte> piece(1 << 16);
  for (Hasher hasher; file;) {
    const Result<std::size_t> count = file->read(piece);
    if (!count) break;
    if (*count == 0) return hasher.finish();
    hasher.add(std::span{piece}.first(*count));
  }
  return static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
}

}  // namespace

CatalogEntry::CatalogEntry(const TypeKey* key) noexcept : key_(key) {
  const CatalogLock lock;
  next_ = newest_entry;
  if (next_ != nullptr) next_->previous_ = this;
  newest_entry = this;
}

CatalogEntry::~CatalogEntry() {
  const CatalogLock lock;
  (previous_ != nullptr ? previous_->next_ : newest_entry) = next_;
  if (next_ != nullptr) next_->previous_ = previous_;
}

std::vector<const TypeKey*> TypeCatalog::find(std::string_view name, Role role,
                                              std::string_view signature) {
  std::vector<const TypeKey*> named;
  std::vector<const TypeKey*> renamed;
  const reflect::NameFilter filter(name, signature);
  const CatalogLock lock;
  for (const CatalogEntry* entry = newest_entry; entry != nullptr; entry = entry->next_) {
    const TypeKey* key = entry->key_;
    if (key->role != role || name.empty()) continue;
    if (filter.passes(key->signature) && reflect::is_same_type_name(key->type().name, name))
      named.push_back(key);
    if (key->options->renamed_from == name) renamed.push_back(key);
  }
  return named.empty() ? renamed : named;
}

std::uint64_t TypeCatalog::build_of(const TypeKey& key) {
  {
    const CatalogLock lock;
    if (key.entry->build_ != 0) return key.entry->build_;
  }
  const std::uint64_t build = hash_file(LibraryPins::file_of(&key));
  const CatalogLock lock;
  if (key.entry->build_ == 0) key.entry->build_ = build;
  return key.entry->build_;
}

std::vector<const TypeKey*> TypeCatalog::all(Role role) {
  std::vector<const TypeKey*> keys;
  const CatalogLock lock;
  for (const CatalogEntry* entry = newest_entry; entry != nullptr; entry = entry->next_) {
    if (entry->key_->role == role) keys.push_back(entry->key_);
  }
  return keys;
}

}  // namespace vitrine::detail::inline ecs
