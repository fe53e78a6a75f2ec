#include "console/history/system_graph.hpp"

#include "base/lists.hpp"

namespace vitrine::diagnosis {
namespace {

// Whether a chain of links leads from each system to each other.
template <class Linked>
SystemGraph::Links chains(const recording::SystemList& systems, const Linked& linked) {
  const std::size_t count = systems.size();
  SystemGraph::Links leads(count);
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b < count; ++b) leads[a][b] = linked(systems[a], systems[b]);
  }
  for (std::size_t via = 0; via < count; ++via) {
    for (std::size_t a = 0; a < count; ++a) {
      if (leads[a][via]) leads[a] |= leads[via];
    }
  }
  return leads;
}

}  // namespace

bool SystemGraph::can_hold(const recording::SystemList& systems) {
  std::size_t listed = 0;
  for (const recording::SystemDescription& system : systems) {
    listed +=
        system.reads.size() + system.writes.size() + system.before.size() + system.after.size();
  }
  return systems.size() <= most_systems && listed <= most_names;
}

SystemGraph::SystemGraph(const recording::SystemList& systems)
    : order_(chains(systems,
                    [](const auto& a, const auto& b) {
                      return contains(a.before, b.name) || contains(b.after, a.name);
                    })),
      flow_(chains(systems, [](const auto& a, const auto& b) {
        return !names_in_both(a.writes, b.reads).empty() ||
               !names_in_both(a.writes, b.writes).empty();
      })) {
  for (std::size_t a = 0; a < systems.size(); ++a) {
    for (std::size_t b = 0; b < systems.size(); ++b) {
      if (a == b || systems[a].phase != systems[b].phase) order_[a][b] = true;
    }
  }
}

std::vector<std::string> names_in_both(const std::vector<std::string>& a,
                                       const std::vector<std::string>& b) {
  std::vector<std::string> both = a;
  std::erase_if(both, [&](const std::string& name) { return !contains(b, name); });
  return both;
}

}  // namespace vitrine::diagnosis
