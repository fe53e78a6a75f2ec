// What the editor's panels share, beyond the console's Workspace. Panels know this, and never each
// other.
#pragma once

#include <vitrine/engine/math.hpp>

#include <QDir>
#include <QImage>
#include <QObject>
#include <QString>
#include <functional>
#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "console/ui/icons.hpp"
#include "console/ui/workspace.hpp"
#include "editor/model/session.hpp"

namespace vitrine::editor {

using app::Icon;
using app::Tone;
using editing::HostRole;
using editing::ObjectId;

// Dragged assets: paths in the project or names of built-in shapes, in UTF-8, one to a line.
inline constexpr const char* asset_mime_type = "application/x-vitrine-assets";

// The objects that commands act on. Those that leave the scene leave it by themselves.
class ObjectSelection {
 public:
  [[nodiscard]] const std::vector<ObjectId>& ids() const { return ids_; }
  [[nodiscard]] bool empty() const { return ids_.empty(); }
  [[nodiscard]] bool contains(const ObjectId& id) const { return members_.contains(id); }
  // The last of them, or an empty id.
  [[nodiscard]] ObjectId current() const { return ids_.empty() ? ObjectId() : ids_.back(); }

  void select(std::vector<ObjectId> ids);

  app::Notifier<> changed;

 private:
  std::vector<ObjectId> ids_;
  std::unordered_set<ObjectId> members_;
};

class State : public QObject {
 public:
  // The callbacks in `options` are replaced by the notifiers below.
  static Result<std::unique_ptr<State>> open(app::Workspace& workspace,
                                             editing::SessionOptions options);

  [[nodiscard]] editing::Session& session() const { return *session_; }
  [[nodiscard]] editing::Scene& scene() const { return session_->scene(); }
  // Whether there is a game, starting or running.
  [[nodiscard]] bool playing() const;
  // Why the scene cannot be edited now, or nothing.
  [[nodiscard]] QString obstacle() const;

  [[nodiscard]] editing::Gesture new_gesture() { return workspace.edits.new_gesture(); }
  // Pass it the outcome of every operation on the scene. It tells the user of a failure, sends
  // the changes to the host and the panels, and returns whether all went well.
  bool done(const Status& outcome);
  // The same for an operation that makes objects, which it selects.
  bool done(const Result<ObjectId>& made);
  bool done(const Result<std::vector<ObjectId>>& made);

  app::Workspace& workspace;  // commands, settings, and activity for messages
  const std::string folder;   // the project's
  const QDir directory{app::to_qt(folder)};
  ObjectSelection selection;

  app::Notifier<> scene_opened;  // scene_changed follows.
  app::Notifier<> scene_changed;
  app::Notifier<> changed_on_disk;  // while there are unsaved edits
  app::Notifier<> mirrored;
  app::Notifier<> types_changed;
  app::Notifier<editing::HostRole> host_changed;
  app::Notifier<const editing::LogLine&> logged;

  // ---- Between the scene view and the other panels

  app::Notifier<> focus_wanted;  // Asks the view to frame the selection.
  // Where a new object should go, in the world: what the view looks at. The view sets it.
  std::function<Vec3()> point_of_interest;
  // The Assets panel asks for a picture of a model, a prefab, a scene or a built-in shape, and asks
  // again if the file changes. The answer may take any time, or never come.
  app::Notifier<const std::string&> thumbnail_wanted;
  app::Notifier<const std::string&, const QImage&> thumbnail_ready;

 private:
  State(app::Workspace& shared, std::string project_folder);
  void handle(editing::SessionEvent event);
  void poll();

  std::unique_ptr<editing::Session> session_;
  bool polling_ = false;
};

}  // namespace vitrine::editor
