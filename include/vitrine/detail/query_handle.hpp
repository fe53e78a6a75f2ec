// The untyped side of a Query.
#pragma once

#include <vitrine/detail/kernel.hpp>
#include <vitrine/handles.hpp>

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace vitrine::detail::inline ecs {

class QueryData;
struct RunBuffer;

class QueryHandle {
 public:
  QueryHandle(Core& core, const QuerySignature& signature);
  QueryHandle(Core& core, const QuerySignature& signature, const CallSite& site);
  QueryHandle(Core& core, std::span<const QueryTerm> terms, const CallSite& site = {});
  explicit QueryHandle(QueryData* data);
  QueryHandle(const QueryHandle& other) : data_(other.data_), counted_(other.counted_) {
    if (counted_) retain();
  }
  QueryHandle& operator=(QueryHandle other) {
    std::swap(data_, other.data_);
    std::swap(counted_, other.counted_);
    return *this;
  }
  ~QueryHandle() {
    if (counted_) release();
  }

  [[nodiscard]] QueryHandle refined(TermKind kind, const TypeKey* key, Entity target = {}) const;
  [[nodiscard]] QueryHandle refined(TermKind kind, ComponentId component, Entity target = {}) const;

  [[nodiscard]] QueryHandle following(TermKind kind, const TypeKey& key,
                                      const CallSite& site) const;

  void run(const Kernels& kernels, void* body) const;
  void run_parallel(const Kernels& kernels, void* body) const;

  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] bool contains(Entity entity) const;
  [[nodiscard]] std::vector<Entity> entities() const;

  using SetCopy = void (*)(Core& core, Entity entity, const void* original);
  // It may move from `value`. Plain data needs no `set`.
  void set_all(const TypeKey& key, void* value, SetCopy set = nullptr) const;
  void remove_all(const TypeKey& key) const;
  void add_all(ComponentId component) const;
  void remove_all(ComponentId component) const;
  void destroy_all() const;

  [[nodiscard]] QueryData& data() const { return *data_; }

 private:
  void retain() const;
  void release() const;

  QueryData* data_;
  bool counted_;  // Otherwise the World owns it, and may be gone before the handle is.
};

// All runs of one pass over a query, for loops that the core does not drive.
class Pass {
 public:
  enum class Shape : bool { runs, single_rows };

  Pass(const QueryHandle& query, Shape shape);
  Pass(Pass&& other) noexcept;
  Pass& operator=(Pass&&) = delete;
  ~Pass() noexcept(false);

  [[nodiscard]] void* const* begin() const { return begin_; }
  [[nodiscard]] void* const* end() const { return end_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }

  // Reports anything but exactly one row, whose references the caller may keep.
  void require_single() const;
  // For a loop that is left at this row: a change filter keeps the rest for the next.
  void stop_at(void* const* run, std::size_t row) const;
  // Stable. Both functions take runs by their present positions. Those that are not ordered go
  // last.
  void sort(bool (*less)(const void* keys, std::size_t a, std::size_t b),
            bool (*is_ordered)(const void* keys, std::size_t run), const void* keys);

 private:
  QueryHandle query_;
  DeferScope scope_;
  RunBuffer* buffer_ = nullptr;
  void* const* begin_ = nullptr;
  void* const* end_ = nullptr;
  std::size_t stride_ = 0;
};

}  // namespace vitrine::detail::inline ecs
