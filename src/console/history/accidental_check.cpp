// A system that has long served one family of entities starts to match a stranger: `chase` has
// moved orcs alone, until a crate is given a Velocity.
//
// New kinds of entity appear in every healthy game, so most of this file is reasons to keep quiet.
#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "base/text/text.hpp"
#include "console/history/check.hpp"
#include "console/history/system_filter.hpp"
#include "console/history/wording.hpp"

namespace vitrine::diagnosis {
namespace {

constexpr std::size_t least_settled_frames = 10;
// What fewer entities have in common says too little about what a new kind should have.
constexpr std::size_t least_family_size = 4;

struct Clientele {
  recording::SystemDescription system;
  SystemFilter filter;
  std::set<KindId> kinds;
  Parts switches;          // Entities have come in by gaining these.
  std::size_t frames = 0;  // in which it had any
  std::size_t most_entities = 0;
  bool has_effects = false;
  bool reported = false;
};

struct Family {
  Parts traits;  // What all its members have beyond the query; its tags, if there are any.
  Parts seen;    // what any member has
};

// None if the system serves unrelated kinds already, and so is meant to be general.
std::optional<Family> family_of(const Clientele& clientele, const Kinds& kinds) {
  Parts shared = kinds.parts(*clientele.kinds.begin());
  std::set<PartId> seen;
  for (const KindId kind : clientele.kinds) {
    shared = common_parts(shared, kinds.parts(kind));
    seen.insert(kinds.parts(kind).begin(), kinds.parts(kind).end());
  }
  Family family{parts_not_in(shared, clientele.filter.required), {seen.begin(), seen.end()}};
  const auto is_marker = [&](PartId part) { return kinds.part(part).marker; };
  // A query that names a tag has said whom it means.
  const Parts& required = clientele.filter.required;
  if (std::any_of(required.begin(), required.end(), is_marker)) return std::nullopt;
  if (std::any_of(family.traits.begin(), family.traits.end(), is_marker)) {
    std::erase_if(family.traits, std::not_fn(is_marker));
    return family;
  }
  const auto is_root = [&](KindId kind) { return kinds.parts(kind) == shared; };
  if (std::any_of(clientele.kinds.begin(), clientele.kinds.end(), is_root)) return family;
  return std::nullopt;
}

bool is_stranger(const Parts& kind, const Family& family) {
  return family.traits.empty() ? !parts_not_in(kind, family.seen).empty()
                               : common_parts(kind, family.traits).empty();
}

// What the system asks for, and the entity lacked until now.
Parts gained_for(const Clientele& clientele, const Census::Arrival& arrival, const Kinds& kinds) {
  const Parts& required = clientele.filter.required;
  return arrival.from ? parts_not_in(required, kinds.parts(*arrival.from)) : required;
}

bool share_a_kind(const Clientele& a, const Clientele& b) {
  return std::ranges::any_of(a.kinds, [&](KindId kind) { return b.kinds.contains(kind); });
}

class AccidentalCheck final : public Check {
 public:
  void after_step(const Moment& when, Census& census) override {
    std::set<std::pair<std::optional<KindId>, KindId>> judged;
    for (const Census::Arrival& arrival : census.arrivals()) {
      if (!judged.emplace(arrival.from, arrival.to).second) continue;
      // Each is judged by what the others served before.
      for (const auto& [name, clientele] : clienteles_) judge(clientele, arrival, when, census);
      for (auto& [name, clientele] : clienteles_) admit(clientele, arrival, census.kinds());
    }
  }

  void frame_ended(const Moment&, Census& census, const recording::FrameDetail& detail) override {
    for (std::size_t i = 0; i < detail.systems->size(); ++i) {
      const recording::SystemDescription& system = (*detail.systems)[i];
      if (system.required.empty() || !system.enabled) continue;
      Clientele& clientele = clientele_of(system, census.kinds());
      for (const KindId kind : census.present()) {
        if (clientele.filter.takes(census.kinds().parts(kind))) clientele.kinds.insert(kind);
      }
      clientele.frames += clientele.kinds.empty() ? 0 : 1;
      clientele.most_entities =
          std::max<std::size_t>(clientele.most_entities, detail.matches[i].entities);
      confirm(clientele, detail.matches[i], census.view());
    }
    suspicions_.clear();
    for (const recording::Step& step : detail.steps) {
      const auto found = step.changed ? clienteles_.find(step.name) : clienteles_.end();
      if (found != clienteles_.end()) found->second.has_effects = true;
    }
  }

  Status conclude(Census& /*census*/, std::vector<Finding>& findings) override {
    findings.insert(findings.end(), confirmed_.begin(), confirmed_.end());
    return {};
  }

 private:
  Clientele& clientele_of(const recording::SystemDescription& system, Kinds& kinds) {
    const auto known = clienteles_.find(system.name);
    if (known != clienteles_.end()) return known->second;
    const Clientele fresh{
        .system = system, .filter = {system, kinds}, .has_effects = !system.writes.empty()};
    return clienteles_.emplace(system.name, fresh).first->second;
  }

  static void admit(Clientele& clientele, const Census::Arrival& arrival, const Kinds& kinds) {
    if (!clientele.filter.takes(kinds.parts(arrival.to))) return;
    clientele.kinds.insert(arrival.to);
    if (!arrival.from) return;
    Parts& switches = clientele.switches;
    for (const PartId part : parts_not_in(gained_for(clientele, arrival, kinds), switches)) {
      switches.insert(std::upper_bound(switches.begin(), switches.end(), part), part);
    }
  }

  void judge(const Clientele& clientele, const Census::Arrival& arrival, const Moment& when,
             const Census& census) {
    const Kinds& kinds = census.kinds();
    const Parts& parts = kinds.parts(arrival.to);
    if (!clientele.filter.takes(parts) || clientele.kinds.contains(arrival.to) ||
        clientele.frames < least_settled_frames || !clientele.has_effects) {
      return;
    }
    const Parts gained = gained_for(clientele, arrival, kinds);
    // It was matched before, or was let in on purpose, or came in the way that others have come.
    if (arrival.from ? parts_not_in(gained, clientele.switches).empty()
                     : clientele.most_entities < least_family_size) {
      return;
    }
    const std::optional<Family> family = family_of(clientele, kinds);
    if (!family || !is_stranger(parts, *family)) return;
    const Motives motives = motives_for(gained, clientele, parts, kinds);
    // With no other reason to have them, it was given those components for this system's sake.
    if (!motives.unexplained.empty() && (!arrival.from || motives.rivals.empty())) return;
    Finding& finding =
        suspicions_.emplace_back(describe(clientele, *family, arrival, gained, when, census));
    if (motives.unexplained.empty()) return;
    finding.cure = "It entered " + listed(motives.rivals) +
                   " in the same way, and at least one of these systems is meant for it. Narrow "
                   "the query of any that is not.";
  }

  // Why else a stranger might have the components that let it into a system.
  struct Motives {
    Parts unexplained;                // by any general system, such as `move`, that it joins too
    std::vector<std::string> rivals;  // other systems that it joins as a stranger
  };

  [[nodiscard]] Motives motives_for(const Parts& gained, const Clientele& clientele,
                                    const Parts& stranger, const Kinds& kinds) const {
    Motives motives{gained};
    for (const auto& [name, other] : clienteles_) {
      if (&other == &clientele || !other.filter.takes(stranger) ||
          !share_a_kind(other, clientele) || common_parts(gained, other.filter.required).empty()) {
        continue;
      }
      const std::optional<Family> family = family_of(other, kinds);
      if (family && is_stranger(stranger, *family)) {
        motives.rivals.push_back(text::printable(name));
      } else {
        motives.unexplained = parts_not_in(motives.unexplained, other.filter.required);
      }
    }
    return motives;
  }

  static Finding describe(const Clientele& clientele, const Family& family,
                          const Census::Arrival& arrival, const Parts& gained, const Moment& when,
                          const Census& census) {
    const Kinds& kinds = census.kinds();
    const Entity entity = census.view().entity(arrival.row);
    const std::string name = text::printable(clientele.system.name);
    const std::vector<std::string> traits = kinds.labels(family.traits);
    const Parts novelties = parts_not_in(kinds.parts(arrival.to), family.seen);
    const std::string term =
        traits.empty() ? "Without<" + kinds.labels(novelties)[0] + ">" : "With<" + traits[0] + ">";
    const std::string how = arrival.from ? "given " + listed(kinds.labels(gained)) : "spawned";
    return {.kind = FindingKind::accidental_match,
            .subject = clientele.system.name,
            .message = "For " + text::counted(clientele.frames, "frame", "frames") +
                       " the system " + name + " matched only entities " +
                       (traits.empty() ? "without " + listed(kinds.labels(novelties))
                                       : "with " + listed(traits)) +
                       ". In frame " + std::to_string(when.frame) + " it began to match " +
                       to_string(entity) + " [" + kinds.query(arrival.to) + "], which was " + how +
                       by_whom(when) + ".",
            .cure = "If " + name +
                    " is meant for these too, nothing is wrong. If not, add vitrine::" + term +
                    " to its parameters.",
            .frame = when.frame,
            .entity = entity,
            .system = clientele.system.name,
            .query = kinds.query(arrival.to)};
  }

  // A query may have terms that its description leaves out, so the game has the last word.
  void confirm(Clientele& clientele, const recording::SystemMatches& matches,
               const analysis::View& view) {
    for (const Finding& suspicion : suspicions_) {
      if (clientele.reported || suspicion.system != clientele.system.name) continue;
      const std::optional<analysis::Row> row = view.find(suspicion.entity);
      clientele.reported = row && is_matched(matches, view, *row);
      if (clientele.reported) confirmed_.push_back(suspicion);
    }
  }

  std::map<std::string, Clientele> clienteles_;
  std::vector<Finding> suspicions_;  // of this frame
  std::vector<Finding> confirmed_;
};

}  // namespace

std::unique_ptr<Check> make_accidental_check() { return std::make_unique<AccidentalCheck>(); }

}  // namespace vitrine::diagnosis
