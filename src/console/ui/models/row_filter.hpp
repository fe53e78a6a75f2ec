// Which rows of the current snapshot are shown, and in what order. The last result stays until the
// next is whole, together with the snapshot that it belongs to. Where it can, a running game says
// which entities match the query now, and those are shown in place of the ones that matched in the
// snapshot.
#pragma once

#include <QObject>
#include <optional>
#include <string>
#include <vector>

#include "console/query/filter.hpp"
#include "console/query/long_form.hpp"
#include "console/query/map.hpp"
#include "console/query/sort.hpp"
#include "console/ui/models/subjects.hpp"

namespace vitrine::app {

// A rectangle dragged on the map. Like the rest of the settings it names fields by key, and so
// carries over to the next snapshot.
struct Region {
  std::string x;
  std::string y;
  analysis::MapRect area;
};

struct RowOrder {
  enum class By : std::uint8_t { entity, archetype, field };
  By by = By::entity;
  std::string field;
  analysis::Order order = analysis::Order::ascending;
};

struct RowSettings {
  std::string query;
  analysis::Picks picks;
  std::optional<Region> region;
  std::optional<RowOrder> order;
  bool long_form = false;
};

struct ShownRows {
  ViewPtr view;               // null if there is no snapshot
  analysis::RowList matched;  // by the query and the picks
  analysis::RowList rows;     // those of them in the region, in order
  std::size_t prefabs_passed_over = 0;
  std::vector<analysis::Field> columns;
  std::shared_ptr<const analysis::LongForm> long_form;  // if asked for
  std::string error;  // Why the query does not suit this snapshot; then no row matches.
  std::string doubt;  // Why a row that should match may not.
  bool doubts_matches = false;
  std::uint64_t settings_revision = 0;
  bool is_behind = false;  // The game has matched an entity that does not match in the snapshot.
  double filter_seconds = 0;
  double sort_seconds = 0;
};

// In no particular order. Once stopped, the result need not be right.
[[nodiscard]] Result<std::vector<Entity>> chosen_entities(const analysis::View& view,
                                                          const RowSettings& settings,
                                                          const std::stop_token& stop);

class RowFilter : public QObject {
 public:
  explicit RowFilter(Subjects& subjects);

  [[nodiscard]] const RowSettings& settings() const { return settings_; }
  void change(const std::function<void(RowSettings&)>& change);

  [[nodiscard]] std::shared_ptr<const ShownRows> shown() const { return shown_; }
  [[nodiscard]] bool busy() const { return job_.running(); }

  void set_live(bool live);
  // Whether the rows are those that match in the game.
  [[nodiscard]] bool matches_live() const;
  // Keeps the rows as they are, as while several are selected.
  void hold(bool held);

  Notifier<> settings_changed;
  Notifier<> matches_live_changed;
  Notifier<> shown_changed;

 private:
  void update();
  void ask_game();
  void take_matches();
  void forget_matches();
  void finish(ShownRows rows);
  void show(ShownRows rows);

  Subjects& subjects_;
  RowSettings settings_;
  std::uint64_t settings_revision_ = 0;
  bool live_ = true;
  bool held_ = false;
  bool follows_ = false;  // The game has been asked, and has not given up.
  std::weak_ptr<hub::Connection> asked_;
  std::shared_ptr<const wire::Matches> matches_;  // null unless they are complete
  std::shared_ptr<const ShownRows> shown_ = std::make_shared<const ShownRows>();
  Job job_;
};

}  // namespace vitrine::app
