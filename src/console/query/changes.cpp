// The changes of one entity or of the resources, in words. diff.cpp finds which entities have any.
#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "console/query/component_match.hpp"
#include "console/query/contrast.hpp"
#include "console/query/diff.hpp"
#include "console/query/hierarchy.hpp"
#include "console/query/keys.hpp"
#include "console/query/names.hpp"
#include "console/query/value_text.hpp"
#include "game/snapshot/shared_index.hpp"

namespace vitrine::analysis {
namespace {

// Longer lists are one change, as are lists of different lengths.
constexpr std::uint32_t longest_itemised_list = 64;

class ChangeList {
 public:
  explicit ChangeList(double tolerance) : tolerance_(tolerance), values_(tolerance) {}

  void compare(const std::string& name, Value before, Value after) {
    if (values_.same(before, after)) return;
    if (!before) return add(Change::Sort::added, name, before, after);
    if (!after) return add(Change::Sort::removed, name, before, after);
    if (before.identity() != 0 && after.identity() != 0) return compare_shared(name, before, after);
    compare_parts(name, resolved(before), resolved(after));
  }

  void compare_links(const std::string& name, const std::vector<Link>& before,
                     const std::vector<Link>& after) {
    std::map<Entity, std::pair<Value, Value>> by_target;
    for (const Link& link : before) by_target[link.target].first = link.data;
    for (const Link& link : after) by_target[link.target].second = link.data;
    for (const auto& [target, data] : by_target) {
      compare(name + '(' + to_string(target) + ')', data.first, data.second);
    }
  }

  // One that came or went is a change of its pair's source.
  void compare_order(const std::string& of, std::vector<Entity> before, std::vector<Entity> after) {
    const std::set<Entity> old_ones(before.begin(), before.end());
    const std::set<Entity> new_ones(after.begin(), after.end());
    std::erase_if(before, [&](Entity one) { return !new_ones.contains(one); });
    std::erase_if(after, [&](Entity one) { return !old_ones.contains(one); });
    const auto [was, is] = std::ranges::mismatch(before, after);
    if (was == before.end() || is == after.end()) return;
    changes_.push_back({Change::Sort::changed, "order of " + of,
                        to_string(*was) + " before " + to_string(*is),
                        to_string(*is) + " before " + to_string(*was)});
  }

  // Queues of one length are compared up to their first difference.
  void compare_events(const std::string& name, const std::vector<Value>& before,
                      const std::vector<Value>& after) {
    if (before.size() != after.size()) {
      changes_.push_back({Change::Sort::changed, name,
                          text::counted(before.size(), "event", "events"),
                          text::counted(after.size(), "event", "events")});
      return;
    }
    for (std::size_t i = 0; i < after.size(); ++i) {
      if (values_.same(before[i], after[i])) continue;
      return compare(name + '[' + std::to_string(i) + ']', before[i], after[i]);
    }
  }

  std::vector<Change> take() { return std::move(changes_); }

 private:
  struct SharedPair {
    std::string name;
    Value before, after;
  };

  void compare_parts(const std::string& name, Value before, Value after) {
    const Form form = after.type().form;
    if (is_keyed(form) && before.type().form == form) return compare_keyed(name, before, after);
    if (form == Form::variant && before.type().form == form)
      return compare_variants(name, before, after);
    const std::uint32_t count = after.child_count();
    if (before.kind() != after.kind() || count == 0 || before.child_count() == 0 ||
        is_letter_array(after.typed())) {
      return add(Change::Sort::changed, name, before, after);
    }
    if (after.kind() == Kind::structure) return compare_fields(name, before, after);
    if (holds_one_or_none(after.type())) return compare(name, before.child(0), after.child(0));
    if (count != before.child_count() || count > longest_itemised_list) {
      return add(Change::Sort::changed, name, before, after);
    }
    for (std::uint32_t i = 0; i < count; ++i) {
      compare(name + '[' + std::to_string(i) + ']', before.child(i), after.child(i));
    }
  }

  // Of the objects that one outermost pointer leads to, each is reported once. Those behind links
  // wait their turn, since a chain of them may be too long for the stack.
  void compare_shared(const std::string& name, Value before, Value after) {
    const bool is_outermost = met_.empty();
    const bool is_new =
        met_.emplace(before.identity(), after.identity(), after.type().element).second;
    const SharedPair pair{name, resolved(before), resolved(after)};
    if (!is_outermost && (!is_new || is_link(before) || is_link(after))) {
      ++put_off_;
      if (is_new) waiting_.emplace_back(pair).name = without_middle(name);
      return;
    }
    compare_parts(name, pair.before, pair.after);
    if (!is_outermost) return;
    for (; !waiting_.empty(); waiting_.pop_front())
      compare_parts(waiting_.front().name, waiting_.front().before, waiting_.front().after);
    met_.clear();
  }

  // Elements pair up by key, so one that comes or goes does not shift the others.
  void compare_keyed(const std::string& name, Value before, Value after) {
    const SchemaType& type = after.type();
    std::vector<std::array<std::vector<Value>, 2>> groups;  // of one key: before, and after
    std::map<std::string, std::size_t> group_of;
    for (const std::size_t side : {0U, 1U}) {
      (side == 0 ? before : after).for_each_child([&](Value element) {
        const auto [group, is_new] =
            group_of.try_emplace(value_text(key_in(type, element), no_text_limit), groups.size());
        if (is_new) groups.emplace_back();
        groups[group->second][side].push_back(element);
      });
    }
    const std::size_t start = changes_.size();
    const std::size_t put_off_before = put_off_;
    for (auto& [old_ones, new_ones] : groups) {
      if (changes_.size() - start > longest_itemised_list) break;
      compare_of_one_key(name, type, old_ones, new_ones);
    }
    const bool found_some = changes_.size() != start || put_off_ != put_off_before;
    if (found_some && changes_.size() - start <= longest_itemised_list) return;
    changes_.resize(start);
    add(Change::Sort::changed, name, before, after);
  }

  // There are several only in a multiset or a multimap. Those at both ends that agree are skipped.
  void compare_of_one_key(const std::string& name, const SchemaType& type,
                          std::span<const Value> before, std::span<const Value> after) {
    const auto agree = [&](Value a, Value b) { return values_.same(a, b); };
    while (!before.empty() && !after.empty() && agree(before.front(), after.front())) {
      before = before.subspan(1);
      after = after.subspan(1);
    }
    while (!before.empty() && !after.empty() && agree(before.back(), after.back())) {
      before = before.first(before.size() - 1);
      after = after.first(after.size() - 1);
    }
    const auto value_of = [&](Value element) {
      return is_map(type.form) ? element.child(1) : Value();
    };
    for (std::size_t i = 0; i < std::max(before.size(), after.size()); ++i) {
      const Value was = i < before.size() ? before[i] : Value();
      const Value is = i < after.size() ? after[i] : Value();
      const std::string part = name + key_suffix(key_in(type, was ? was : is));
      if (was && is) {
        is_map(type.form) ? compare(part, value_of(was), value_of(is)) : compare(part, was, is);
        continue;
      }
      add(was ? Change::Sort::removed : Change::Sort::added, part, value_of(was), value_of(is));
      changes_.back().of_key = true;
    }
  }

  void compare_variants(const std::string& name, Value before, Value after) {
    const std::optional<std::uint32_t> was = alternative_of(before);
    const std::optional<std::uint32_t> is = alternative_of(after);
    if (!was || !is || before.type().fields[*was].name != after.type().fields[*is].name)
      return add(Change::Sort::changed, name, before, after);
    compare(name + '.' + spell_member(after.type().fields[*is].name), before.child(*was),
            after.child(*is));
  }

  void compare_fields(const std::string& name, Value before, Value after) {
    for (std::uint32_t i = 0; i < after.child_count(); ++i) {
      const std::string& member = after.type().fields[i].name;
      const std::optional<std::uint32_t> old = find_member(before.type(), member);
      compare(name + '.' + spell_member(member), old ? before.child(*old) : Value(),
              after.child(i));
    }
    for (std::uint32_t i = 0; i < before.child_count(); ++i) {
      const std::string& member = before.type().fields[i].name;
      if (find_member(after.type(), member)) continue;
      compare(name + '.' + spell_member(member), before.child(i), {});
    }
  }

  void add(Change::Sort sort, const std::string& name, Value before, Value after) {
    if (sort == Change::Sort::changed && before.type().size != 0 && after.type().size != 0) {
      auto [was, is] = contrasting_texts(before, after, tolerance_);
      return changes_.push_back({sort, name, std::move(was), std::move(is)});
    }
    const auto text = [](Value value) {
      return value && value.type().size != 0 ? value_text(value) : std::string();
    };
    changes_.push_back({sort, name, text(before), text(after)});
  }

  double tolerance_;
  ValueComparer values_;
  std::vector<Change> changes_;
  std::set<std::tuple<std::uint64_t, std::uint64_t, TypeIndex>> met_;  // identities, and a type
  std::deque<SharedPair> waiting_;
  std::size_t put_off_ = 0;  // changes that are reported under another name, or later
};

std::vector<Value> events_in(const View& view, std::optional<ComponentIndex> queue) {
  std::vector<Value> events(queue ? view.count(*queue) : 0);
  for (std::size_t i = 0; i < events.size(); ++i) events[i] = view.pool_value(*queue, i);
  return events;
}

std::string name_of(const ComponentMatch& match, const View& before, const View& after) {
  return (match.after ? after.whole(*match.after) : before.whole(*match.before)).name;
}

}  // namespace

std::vector<Change> entity_changes(const View& before, const View& after, Entity entity,
                                   const DiffOptions& options) {
  return ChangeFinder(before, after, options).of(entity);
}

ChangeFinder::ChangeFinder(const View& before, const View& after, const DiffOptions& options)
    : before_(&before),
      after_(&after),
      options_(options),
      matches_(match_components(before, after)) {}

std::vector<Change> ChangeFinder::of(Entity entity) const {
  const std::optional<Row> old_row = before_->find(entity);
  const std::optional<Row> new_row = after_->find(entity);
  ChangeList changes(options_.tolerance);
  for (const ComponentMatch& match : matches_) {
    if (is_global(match.role)) continue;
    const bool had = old_row && match.before;
    const bool has = new_row && match.after;
    if (match.role == Role::relation) {
      const std::string name = name_of(match, *before_, *after_);
      const auto old_links =
          had ? before_->links_from(*old_row, *match.before) : std::vector<Link>();
      const auto new_links = has ? after_->links_from(*new_row, *match.after) : std::vector<Link>();
      changes.compare_links(name, old_links, new_links);
      if (!options_.pair_order || !had || !has) continue;
      changes.compare_order(name + " targets", mapped(old_links, &Link::target),
                            mapped(new_links, &Link::target));
      changes.compare_order(
          match.after == Hierarchy(*after_).relation() ? "children" : name + " sources",
          before_->entities(before_->sources_of(entity, *match.before)),
          after_->entities(after_->sources_of(entity, *match.after)));
      continue;
    }
    const Value old_value = had ? before_->value(*old_row, *match.before) : Value();
    const Value new_value = has ? after_->value(*new_row, *match.after) : Value();
    if (old_value || new_value) {
      changes.compare(name_of(match, *before_, *after_), old_value, new_value);
    }
  }
  return changes.take();
}

std::vector<Change> resource_changes(const View& before, const View& after,
                                     const DiffOptions& options) {
  ChangeList changes(options.tolerance);
  for (const ComponentMatch& match : match_components(before, after)) {
    const bool is_sent = match.after
                             ? detail::is_sent_event(after.schema().components[*match.after])
                             : detail::is_sent_event(before.schema().components[*match.before]);
    if (is_sent && options.events) {
      changes.compare_events(name_of(match, before, after), events_in(before, match.before),
                             events_in(after, match.after));
    }
    if (match.role != Role::resource) continue;
    changes.compare(name_of(match, before, after),
                    match.before ? before.pool_value(*match.before) : Value(),
                    match.after ? after.pool_value(*match.after) : Value());
  }
  return changes.take();
}

}  // namespace vitrine::analysis
