// Components that come and go so often that moving their entities between archetypes costs more
// than sparse storage would.
#include <algorithm>
#include <map>

#include "base/text/text.hpp"
#include "console/history/check.hpp"
#include "console/history/wording.hpp"

namespace vitrine::diagnosis {
namespace {

constexpr std::size_t least_moves_a_frame = 16;
constexpr std::size_t least_churning_frames = 4;
// A sparse component is slower to iterate, which outweighs moves that are rarer than this.
constexpr std::size_t most_holders_a_move = 100;

class ChurnCheck final : public Check {
 public:
  void after_step(const Moment& when, Census& census) override {
    if (when.kind == recording::StepKind::console || when.kind == recording::StepKind::rewind)
      return;
    std::map<std::pair<KindId, KindId>, std::pair<analysis::Row, std::size_t>> moves;
    for (const Census::Arrival& arrival : census.arrivals()) {
      if (!arrival.from) continue;
      ++moves.try_emplace({*arrival.from, arrival.to}, arrival.row, 0).first->second.second;
    }
    const Kinds& kinds = census.kinds();
    for (const auto& [way, movers] : moves) {
      const Entity entity = census.view().entity(movers.first);
      const Parts& from = kinds.parts(way.first);
      const Parts& to = kinds.parts(way.second);
      for (const PartId part : parts_not_in(to, from)) {
        if (kinds.part(part).tabled) traffic_[part].in.note(when, entity, movers.second);
      }
      for (const PartId part : parts_not_in(from, to)) {
        if (kinds.part(part).tabled) traffic_[part].out.note(when, entity, movers.second);
      }
    }
  }

  void frame_ended(const Moment&, Census&, const recording::FrameDetail&) override { ++frames_; }

  Status conclude(Census& census, std::vector<Finding>& findings) override {
    for (const auto& [id, traffic] : traffic_) {
      const Part& part = census.kinds().part(id);
      const Result<analysis::Field> field = census.view().find_field(part.label);
      const std::size_t holders = field ? census.view().count(field->component) : 0;
      const std::size_t rate = 2 * std::min(traffic.in.moves, traffic.out.moves) / frames_;
      if (rate >= least_moves_a_frame && rate * most_holders_a_move >= holders &&
          traffic.in.frames + traffic.out.frames >= 2 * least_churning_frames) {
        findings.push_back(describe(part, traffic));
        if (field && is_built_in(census.view().schema().components[field->component].name)) {
          findings.back().cure = "The storage of " + part.label +
                                 " cannot be changed. If the moves cost too much, make them rarer, "
                                 "or let your systems test a sparse tag of your own.";
        }
      }
    }
    return {};
  }

 private:
  struct Flow {
    std::size_t moves = 0;
    std::size_t frames = 0;
    std::size_t last_position = 0;
    // Of the step that moved the most.
    std::size_t most = 0;
    Moment when;
    Entity entity;

    void note(const Moment& now, Entity mover, std::size_t count) {
      frames += moves == 0 || now.position != last_position ? 1 : 0;
      last_position = now.position;
      moves += count;
      if (count <= most) return;
      most = count;
      when = now;
      entity = mover;
    }
  };
  struct Traffic {
    Flow in, out;
  };

  [[nodiscard]] Finding describe(const Part& part, const Traffic& traffic) const {
    std::string cure =
        "Give " + part.label + " sparse storage: static constexpr " +
        "vitrine::ComponentOptions vitrine_options{.storage = " + "vitrine::Storage::sparse};";
    if (part.role == Role::tag) cure = "Use an empty struct with sparse storage in its place.";
    if (part.role == Role::group) cure = "Take .grouped off " + part.label + ".";
    return {.kind = FindingKind::churn,
            .subject = part.label,
            .message = part.label + " was added " +
                       text::counted(traffic.in.moves, "time", "times") + by_whom(traffic.in.when) +
                       " and removed " + text::counted(traffic.out.moves, "time", "times") +
                       by_whom(traffic.out.when) + " in " +
                       text::counted(frames_, "frame", "frames") +
                       ". Each moves a whole entity to another archetype.",
            .cure = cure,
            .frame = traffic.in.when.frame,
            .entity = traffic.in.entity,
            .system = known_system(traffic.in.when),
            .field = part.label,
            .query = part.label};
  }

  std::map<PartId, Traffic> traffic_;
  std::size_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Check> make_churn_check() { return std::make_unique<ChurnCheck>(); }

}  // namespace vitrine::diagnosis
