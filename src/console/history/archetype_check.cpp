// Many small archetypes that differ only in what could be stored beside them.
#include <algorithm>
#include <set>

#include "base/text/text.hpp"
#include "console/history/check.hpp"
#include "console/history/wording.hpp"

namespace vitrine::diagnosis {
namespace {

using ComponentList = std::vector<ComponentIndex>;  // sorted

// Below this many rows, reaching a table costs a loop about as much as its rows do.
constexpr std::size_t small_archetype_rows = 64;
constexpr std::size_t least_small_archetypes = 100;
// A large game may simply have many kinds. It is an explosion only if the cure would merge them.
constexpr std::size_t least_merging_factor = 4;

// Tags and groups, and each component that many archetypes differ from another in and in no more.
std::vector<bool> splitting_components(const Schema& schema,
                                       const std::set<ComponentList>& archetypes) {
  std::vector<std::size_t> uses(schema.components.size()), twins(schema.components.size());
  for (const ComponentList& archetype : archetypes) {
    for (const ComponentIndex component : archetype) {
      ComponentList twin = archetype;
      std::erase(twin, component);
      ++uses[component];
      twins[component] += archetypes.count(twin);
    }
  }
  std::vector<bool> splits(uses.size());
  for (ComponentIndex i = 0; i < uses.size(); ++i) {
    const SchemaComponent& component = schema.components[i];
    const bool mere_label =
        component.role != Role::component || analysis::is_marker(schema.types[component.type]);
    splits[i] = uses[i] != 0 && uses[i] != archetypes.size() &&
                (component.role != Role::component || !is_built_in(component.name)) &&
                (mere_label || (twins[i] > 1 && twins[i] * 8 >= uses[i]));
  }
  return splits;
}

void name_the_splitters(const analysis::View& view, const std::vector<bool>& splits,
                        Finding& finding) {
  std::vector<std::string> types, cures, names;
  std::set<std::string> relations;
  std::size_t tags = 0;
  for (ComponentIndex i = 0; i < splits.size(); ++i) {
    if (!splits[i]) continue;
    const Role role = view.schema().components[i].role;
    tags += role == Role::tag ? 1 : 0;
    if (role == Role::group) relations.insert(view.whole(view.relation_of(i)).name);
    if (role == Role::component) types.push_back(view.label(i));
  }
  if (tags != 0) {
    names.push_back(text::counted(tags, "run-time tag", "run-time tags"));
    cures.emplace_back("Keep a number that tells entities apart in a field, not in a tag.");
  }
  for (const std::string& relation : relations) {
    names.push_back("the targets of " + relation);
    cures.push_back("Take .grouped off " + relation + ".");
  }
  if (!types.empty()) {
    cures.push_back("Give " + listed(types) + " .storage = vitrine::Storage::sparse, or make " +
                    "them fields of one component.");
  }
  names.insert(names.end(), types.begin(), types.end());
  finding.message += " They are split by " + listed(names) + ".";
  finding.cure = text::join(cures, " ");
}

void check_archetypes(const analysis::View& view, std::vector<Finding>& findings) {
  std::set<ComponentList> archetypes;
  std::size_t small = 0;
  for (const Table& table : view.snapshot().tables) {
    std::size_t rows = 0;
    for (const Block& block : table.blocks) rows += block.rows;
    if (rows == 0) continue;
    small += rows < small_archetype_rows ? 1 : 0;
    ComponentList components = table.components;
    std::sort(components.begin(), components.end());
    archetypes.insert(std::move(components));
  }
  if (small < least_small_archetypes) return;

  const std::vector<bool> splits = splitting_components(view.schema(), archetypes);
  std::set<ComponentList> merged;
  for (ComponentList archetype : archetypes) {
    std::erase_if(archetype, [&](ComponentIndex component) { return splits[component]; });
    merged.insert(std::move(archetype));
  }
  if (merged.size() * least_merging_factor > archetypes.size()) return;

  Finding& finding = findings.emplace_back(Finding{
      .kind = FindingKind::archetype_explosion,
      .subject = "archetypes",
      .message = text::counted(view.row_count(), "entity is", "entities are") + " spread over " +
                 text::count_text(archetypes.size()) + " archetypes where " +
                 text::count_text(merged.size()) + " would do; " + text::count_text(small) +
                 " of them hold fewer than " + std::to_string(small_archetype_rows) + ".",
      .frame = view.snapshot().frame});
  name_the_splitters(view, splits, finding);
}

// Contacts kept as archetypes are gone again when the frame ends, so this also judges the moment
// that had the most.
class ArchetypeCheck final : public Check {
 public:
  void after_step(const Moment& when, Census& census) override {
    const std::vector<Table>& tables = census.view().snapshot().tables;
    if (tables.size() <= most_) return;
    most_ = tables.size();
    peak_ = census.shared_view();
    when_ = when;
  }

  Status conclude(Census& census, std::vector<Finding>& findings) override {
    const std::size_t before = findings.size();
    check_archetypes(census.view(), findings);
    if (findings.size() != before || !peak_) return {};
    check_archetypes(*peak_, findings);
    if (findings.size() != before) {
      findings.back().frame = when_.frame;
      if (when_.step) findings.back().system = when_.system;
    }
    return {};
  }

 private:
  std::size_t most_ = 0;
  std::shared_ptr<const analysis::View> peak_;
  Moment when_;
};

}  // namespace

std::unique_ptr<Check> make_archetype_check() { return std::make_unique<ArchetypeCheck>(); }

}  // namespace vitrine::diagnosis
