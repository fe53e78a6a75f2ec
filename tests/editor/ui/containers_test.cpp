#include <QApplication>
#include <QContextMenuEvent>
#include <QMenu>

#include "editor/ui/editor_fixture.hpp"

namespace vitrine::editor {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class EditorOfContainers : public Editor {
 protected:
  void open_with(const std::string& components) {
    open_new_project();
    ASSERT_TRUE(state().session().set_library(GAME_LIBRARY));
    AWAIT(state().scene().catalog()->find("Stock"));
    write("scenes/farm.scene", "vitrine scene 1\nobject barn 'Barn'\n" + components);
    ASSERT_TRUE(state().session().open_scene("scenes/farm.scene"));
    AWAIT(row_named("Objects", "Barn"));
    select("Barn");
  }

  std::string menu_of(const QString& path) {
    const QPoint point = point_in("Properties", path, 0);
    QWidget* viewport = grid("Properties").viewport();
    QContextMenuEvent event(QContextMenuEvent::Mouse, point, viewport->mapToGlobal(point));
    QCoreApplication::sendEvent(viewport, &event);
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    if (menu == nullptr) return "no menu";
    QStringList items;
    for (const QAction* action : menu->actions()) items << action->text();
    menu->close();
    return items.join('|').toStdString();
  }
  void unfold(const QString& path) {
    grid("Properties").on_toggle(row_named("Properties", path).value_or(0));
  }
  void choose(const QString& path, const QString& item) {
    choose_from_menu("Properties", path, 0, item);
  }
};

TEST_F(EditorOfContainers, EachRowOffersWhatFitsIt) {
  open_with("Stock\ngoods = {wood = 3}\nqueue = [{count = 2}]\nTask\nHoldings\n");
  EXPECT_THAT(menu_of("Stock/goods"),
              StartsWith("Reset goods|Add a key||Reset Stock|Remove Stock|"));
  choose("Stock/goods", "Add a key");
  EXPECT_EQ(value("Barn", "Stock", "goods"), R"([("wood", 3), ("", 0)])");
  unfold("Stock/goods");
  EXPECT_THAT(menu_of("Stock/goods/wood"), StartsWith("Change the key|Remove this key||"));
  choose("Stock/goods/\"\"", "Change the key");
  enter("iron");
  choose("Stock/goods/wood", "Remove this key");
  EXPECT_EQ(value("Barn", "Stock", "goods"), R"([("iron", 0)])");

  unfold("Stock/queue");
  unfold("Stock/queue/[0]");
  EXPECT_THAT(menu_of("Stock/queue/[0]"), HasSubstr("Remove this element"));
  EXPECT_THAT(menu_of("Stock/queue/[0]/count"), Not(HasSubstr("Remove this element")));

  choose("Task/state", "Change to GoTo");
  AWAIT(text("Properties", "Task/state").starts_with("GoTo"));
  EXPECT_THAT(menu_of("Task/state"), HasSubstr("|Change to Idle|Change to int||"));

  choose("Holdings/left", "Give it a value");
  EXPECT_EQ(value("Barn", "Holdings", "left"), R"({count = 1, note = ""})");
  AWAIT(text("Properties", "Holdings/left") != "none");
  choose("Holdings/left", "Set to none");
  EXPECT_EQ(value("Barn", "Holdings", "left"), "none");
}

TEST_F(EditorOfContainers, ARefusedValueStaysInItsEditorWithTheReason) {
  open_with("Fence\n");
  set("Fence/rails", "8");
  EXPECT_THAT(label("Problem"), HasSubstr("Fence.rails: 8 is outside its range, 0 to 7"));
  EXPECT_FALSE(state().scene().dirty());
  enter("7");
  EXPECT_EQ(value("Barn", "Fence", "rails"), "7");
}

}  // namespace
}  // namespace vitrine::editor
