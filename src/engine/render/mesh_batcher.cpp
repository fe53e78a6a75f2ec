#include "engine/render/mesh_batcher.hpp"

#include "base/prefetch.hpp"

#include <algorithm>
#include <array>
#include <utility>

#if defined(__SSE2__) || defined(_M_X64)
#define VITRINE_RENDER_SSE2
#include <emmintrin.h>
#endif

namespace vitrine::render {
namespace {

// A bucket's number is its kind's, then these bits. In the order seen (1), both (3), casts (2), the
// instances of either pass are neighbours.
constexpr std::uint32_t is_seen = 1;
constexpr std::uint32_t is_caster = 2;
constexpr std::uint32_t is_mirrored = 4;
constexpr std::uint32_t kind_shift = 3;

// Culling works on this many rows at a time, a column for each number, so that it vectorises.
constexpr std::size_t block_rows = 256;

struct Spheres {
  using Column = std::array<float, block_rows>;
  Column x, y, z, radius_squared;
  std::array<std::uint32_t, block_rows> bits;
};

bool mirrors(const GlobalTransform& m) {
  return glm::dot(Vec3{m.x}, glm::cross(Vec3{m.y}, Vec3{m.z})) < 0;
}

#ifdef VITRINE_RENDER_SSE2
// What measure() does, for four rows. Compilers do not find it by themselves.
void measure_four(Spheres& spheres, const GlobalTransform* four, std::size_t row) {
  struct Across {
    __m128 x, y, z, w;
  };
  const auto across = [four](Vec4 GlobalTransform::*part) {
    const auto load = [&](int index) { return _mm_loadu_ps(&(four[index].*part).x); };
    Across lanes{load(0), load(1), load(2), load(3)};
    _MM_TRANSPOSE4_PS(lanes.x, lanes.y, lanes.z, lanes.w);
    return lanes;
  };
  const auto dot = [](__m128 a, __m128 b, __m128 c, __m128 d, __m128 e, __m128 f) {
    return _mm_add_ps(_mm_add_ps(_mm_mul_ps(a, d), _mm_mul_ps(b, e)), _mm_mul_ps(c, f));
  };
  const Across x = across(&GlobalTransform::x);
  const Across y = across(&GlobalTransform::y);
  const Across z = across(&GlobalTransform::z);
  const auto squared = [&](__m128 a, __m128 b, __m128 c) { return dot(a, b, c, a, b, c); };
  const __m128 stretch = _mm_max_ps(_mm_max_ps(squared(x.x, y.x, z.x), squared(x.y, y.y, z.y)),
                                    squared(x.z, y.z, z.z));
  const __m128 rising =
      dot(x.x, x.y, x.z, _mm_mul_ps(y.y, z.z), _mm_mul_ps(y.z, z.x), _mm_mul_ps(y.x, z.y));
  const __m128 falling =
      dot(x.x, x.y, x.z, _mm_mul_ps(y.z, z.y), _mm_mul_ps(y.x, z.z), _mm_mul_ps(y.y, z.x));

  float* radius_squared = &spheres.radius_squared[row];
  _mm_storeu_ps(&spheres.x[row], x.w);
  _mm_storeu_ps(&spheres.y[row], y.w);
  _mm_storeu_ps(&spheres.z[row], z.w);
  _mm_storeu_ps(radius_squared, _mm_mul_ps(_mm_loadu_ps(radius_squared), stretch));
  _mm_storeu_si128(
      reinterpret_cast<__m128i*>(&spheres.bits[row]),
      _mm_and_si128(_mm_castps_si128(_mm_cmplt_ps(rising, falling)), _mm_set1_epi32(is_mirrored)));
}
#endif

void measure(Spheres& spheres, const GlobalTransform* transforms, std::size_t count) {
  std::size_t row = 0;
#ifdef VITRINE_RENDER_SSE2
  for (; row + 4 <= count; row += 4) measure_four(spheres, transforms + row, row);
#endif
  for (; row < count; ++row) {
    const GlobalTransform& m = transforms[row];
    const Vec4 stretch = m.x * m.x + m.y * m.y + m.z * m.z;
    spheres.x[row] = m.x.w;
    spheres.y[row] = m.y.w;
    spheres.z[row] = m.z.w;
    spheres.radius_squared[row] *= std::max(std::max(stretch.x, stretch.y), stretch.z);
    spheres.bits[row] = mirrors(m) ? is_mirrored : 0;
  }
}

void mark_inside(Spheres& spheres, std::size_t count, const geometry::Frustum planes,
                 std::uint32_t bit) {
  for (std::size_t row = 0; row < count; ++row) {
    float least = 0;
    for (const Vec4& plane : planes) {
      const float distance =
          plane.x * spheres.x[row] + plane.y * spheres.y[row] + plane.z * spheres.z[row] + plane.w;
      least = least < distance ? least : distance;  // A NaN position ends up outside.
    }
    spheres.bits[row] |= least * least <= spheres.radius_squared[row] ? bit : 0;
  }
}

// Past the cache: an instance is one whole line of it, which only the device will read.
void write_instance(MeshInstance& target, const GlobalTransform& transform, const MeshLook& look) {
#ifdef VITRINE_RENDER_SSE2
  const auto stream = [](void* to, const void* from) {
    _mm_stream_si128(static_cast<__m128i*>(to), _mm_loadu_si128(static_cast<const __m128i*>(from)));
  };
  stream(&target.transform.x, &transform.x);
  stream(&target.transform.y, &transform.y);
  stream(&target.transform.z, &transform.z);
  stream(&target.look, &look);
#else
  target = {transform, look};
#endif
}

void finish_writing_instances() {
#ifdef VITRINE_RENDER_SSE2
  _mm_sfence();
#endif
}

}  // namespace

const MeshList& MeshBatcher::prepare(const Viewpoint& view,
                                     const std::optional<geometry::Frustum>& casters,
                                     std::span<const Entity> outlined,
                                     const InstanceMemory& memory) {
  styles_.refresh();
  list_ = {};
  ahead_ = geometry::forward_of(view);
  chunks_.clear();
  row_buckets_.clear();
  buckets_.clear();
  see_through_.clear();

  world_.query<const GlobalTransform, const Mesh, const Material*>().without<Hidden>().each_chunk(
      [this](std::span<const Entity> entities, std::span<const GlobalTransform> transforms,
             std::span<const Mesh> meshes, std::span<const Material> materials) {
        chunks_.push_back({entities, transforms.data(), meshes.data(),
                           materials.empty() ? nullptr : materials.data()});
      });
  const geometry::Frustum frustum = geometry::frustum_of(view.world_to_clip());
  for (const Chunk& chunk : chunks_) classify(chunk, frustum, casters);
  find_outlined(outlined);

  std::uint32_t next = lay_out_buckets();
  MeshInstance* instances = memory(next + see_through_.size() + outlined_.size());
  copy_buckets(instances);
  next = copy_singles(see_through_, list_.visible, instances, next);
  copy_singles(outlined_, list_.outlined, instances, next);

  for (const MeshRun& run : list_.visible) list_.in_view += run.count;
  list_.culled = static_cast<std::uint32_t>(row_buckets_.size()) - list_.in_view;
  return list_;
}

void MeshBatcher::classify(const Chunk& chunk, const geometry::Frustum& view,
                           const std::optional<geometry::Frustum>& casters) {
  const std::vector<MeshKind>& kinds = styles_.kinds();
  const std::size_t start = row_buckets_.size();
  row_buckets_.resize(start + chunk.entities.size());
  Spheres spheres;
  for (std::size_t first = 0; first < chunk.entities.size(); first += block_rows) {
    const std::size_t count = std::min(block_rows, chunk.entities.size() - first);
    std::uint32_t* rows = &row_buckets_[start + first];
    for (std::size_t row = 0; row < count; ++row) {
      const std::size_t at = first + row;
      detail::prefetch(&chunk.transforms[at]);
      rows[row] = styles_.kind_of(chunk.entities[at], chunk.meshes[at],
                                  chunk.materials != nullptr ? chunk.materials + at : nullptr);
      spheres.radius_squared[row] = kinds[rows[row]].reach * kinds[rows[row]].reach;
    }
    measure(spheres, chunk.transforms + first, count);
    mark_inside(spheres, count, view, is_seen);
    if (casters) mark_inside(spheres, count, *casters, is_caster);

    buckets_.resize(kinds.size() << kind_shift);
    for (std::size_t row = 0; row < count; ++row) {
      const MeshKind& kind = kinds[rows[row]];
      std::uint32_t bucket = rows[row] << kind_shift | spheres.bits[row];
      if (!kind.casts_shadow) bucket &= ~is_caster;
      if (kind.sorted && (bucket & is_seen) != 0) {
        const GlobalTransform& transform = chunk.transforms[first + row];
        see_through_.push_back({-glm::dot(transform.position(), ahead_), bucket & ~is_caster,
                                chunk.entities[first + row], &transform});
        bucket &= ~is_seen;
      }
      rows[row] = bucket;
      ++buckets_[bucket];
    }
  }
}

std::uint32_t MeshBatcher::lay_out_buckets() {
  std::uint32_t next = 0;
  for (std::size_t group = 0; group < buckets_.size(); group += is_mirrored) {
    const auto place = [&](std::uint32_t bits) {
      const std::uint32_t first = next;
      next += std::exchange(buckets_[group + bits], first);
      return first;
    };
    const std::uint32_t seen = place(is_seen);
    const std::uint32_t both = place(is_seen | is_caster);
    const std::uint32_t unseen = place(is_caster);
    const MeshKind& kind = styles_.kinds()[group >> kind_shift];
    const bool mirrored = (group & is_mirrored) != 0;
    if (unseen > seen) list_.visible.push_back({kind, mirrored, seen, unseen - seen});
    if (next > both) list_.casters.push_back({kind, mirrored, both, next - both});
  }
  return next;
}

void MeshBatcher::copy_buckets(MeshInstance* instances) {
  const std::uint32_t* bucket = row_buckets_.data();
  for (const Chunk& chunk : chunks_) {
    for (std::size_t row = 0; row < chunk.entities.size(); ++row, ++bucket) {
      if ((*bucket & (is_seen | is_caster)) == 0) continue;
      write_instance(instances[buckets_[*bucket]++], chunk.transforms[row],
                     styles_.look_of(chunk.entities[row]));
    }
  }
  finish_writing_instances();
}

void MeshBatcher::find_outlined(std::span<const Entity> entities) {
  outlined_.clear();
  const World& world = world_;
  for (const Entity entity : entities) {
    const Mesh* mesh = world.try_get<Mesh>(entity);
    const GlobalTransform* transform = world.try_get<GlobalTransform>(entity);
    if (mesh == nullptr || transform == nullptr) continue;
    if (world.has<Hidden>(entity) || world.has<Disabled>(entity) || world.has<Prefab>(entity)) {
      continue;
    }
    const std::uint32_t kind = styles_.kind_of(entity, *mesh, world.try_get<Material>(entity));
    const std::uint32_t bucket = kind << kind_shift;
    outlined_.push_back({static_cast<float>(kind), bucket, entity, transform});
    geometry::include(
        list_.outlined_bounds,
        geometry::transformed(box_of(*styles_.kinds()[kind].model->value), *transform));
  }
}

std::uint32_t MeshBatcher::copy_singles(std::vector<Single>& singles, std::vector<MeshRun>& runs,
                                        MeshInstance* instances, std::uint32_t first) {
  std::ranges::stable_sort(singles, {}, &Single::order);
  std::uint32_t bucket = ~0U;
  for (const Single& single : singles) {
    if (std::exchange(bucket, single.bucket) != single.bucket) {
      runs.push_back({styles_.kinds()[bucket >> kind_shift], (bucket & is_mirrored) != 0, first});
    }
    ++runs.back().count;
    instances[first++] = {*single.transform, styles_.look_of(single.entity)};
  }
  return first;
}

}  // namespace vitrine::render
