#include "console/ui/widgets/pick_list.hpp"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QScreen>
#include <algorithm>

#include "console/ui/widgets/assembly.hpp"

namespace vitrine::app {

PickList::PickList(QWidget* parent, std::vector<PickItem> items, PickOptions options)
    : QFrame(parent, Qt::Popup),
      items_(std::move(items)),
      options_(std::move(options)),
      model_({{.title = "Name", .stretch = true}, {.title = "Detail", .numeric = true}}),
      search_(new QLineEdit),
      grid_(new Grid(model_, "Choices", {.header = false, .stripes = false})) {
  setAttribute(Qt::WA_DeleteOnClose);
  setProperty("role", "popup");
  search_->setPlaceholderText(options_.prompt);
  search_->setAccessibleName(options_.prompt);
  search_->addAction(themed_icon(Icon::search, Tone::dim), QLineEdit::LeadingPosition);
  search_->installEventFilter(this);
  connect(search_, &QLineEdit::textChanged, this, [this] { narrow(); });
  grid_->setFocusPolicy(Qt::NoFocus);
  grid_->set_placeholder(items_.empty() && options_.item_for ? "" : "Nothing matches.");
  grid_->on_click = [this](GridIndex index) { choose(index.row); };

  arrange<QVBoxLayout>(this, {.margins = {6, 6, 6, 6}}, {search_, grid_});
  narrow();
  const auto checked = std::ranges::find_if(items_, &PickItem::checked);
  if (!options_.multiple && checked != items_.end()) grid_->set_current(checked - items_.begin());
}

void PickList::open_at(QPoint global) {
  const int rows = static_cast<int>(std::clamp<std::size_t>(items_.size(), 3, 14));
  resize(options_.width, search_->sizeHint().height() + rows * grid_->row_height() + 22);
  const QRect room = parentWidget()->screen()->availableGeometry();
  if (room.contains(global)) {
    global = {std::min(global.x(), room.right() - width()),
              std::min(global.y(), room.bottom() - height())};
  }
  move(global);
  show();
  search_->setFocus();
  if (const auto current = grid_->current()) grid_->scroll_to(current->row);
}

void PickList::narrow() {
  const QString typed = search_->text().trimmed();
  const auto is_typed = [&](const PickItem& item) { return item.text == typed; };
  shown_.clear();
  if (options_.item_for && !typed.isEmpty()) {
    if (auto extra = options_.item_for(typed)) {
      const auto known = std::ranges::find(items_, extra->text, &PickItem::text);
      shown_.push_back(known - items_.begin());
      if (known == items_.end()) items_.push_back(std::move(*extra));
    }
  }
  const auto first = static_cast<std::ptrdiff_t>(shown_.size());
  const QStringList words = typed.split(' ', Qt::SkipEmptyParts);
  for (std::size_t i = 0; i < items_.size(); ++i) {
    const bool matches = std::all_of(words.begin(), words.end(), [&](const QString& word) {
      return items_[i].text.contains(word, Qt::CaseInsensitive);
    });
    if (matches && (first == 0 || shown_[0] != i)) shown_.push_back(i);
  }
  std::stable_partition(shown_.begin() + first, shown_.end(), [&](std::size_t i) {
    return items_[i].text.startsWith(typed, Qt::CaseInsensitive);
  });
  std::stable_partition(shown_.begin(), shown_.end(), [&](auto i) { return is_typed(items_[i]); });
  show_items();
  grid_->set_current(0);
  grid_->scroll_to(0);
}

void PickList::show_items() {
  const bool any_icon = std::ranges::any_of(
      items_, [](const PickItem& item) { return item.checked || item.icon != Icon::none; });
  model_.rows.clear();
  for (const std::size_t index : shown_) {
    const PickItem& item = items_[index];
    const bool usable = item.obstacle.isEmpty();
    Cell name{.text = item.text,
              .tone = usable ? Tone::normal : Tone::dim,
              .icon = item.checked ? Icon::check : item.icon,
              .icon_tone = item.checked ? Tone::accent : Tone::dim};
    if (options_.multiple) name.icon = item.checked ? Icon::checked : Icon::unchecked;
    if (any_icon && name.icon == Icon::none) name.icon = Icon::blank;
    model_.rows.push_back({{name, {usable ? item.detail : item.obstacle, Tone::dim}}});
  }
  grid_->reload();
}

void PickList::choose(std::size_t row) {
  PickItem& item = items_[shown_[row]];
  if (!item.obstacle.isEmpty()) return;
  if (options_.multiple) {
    item.checked = !item.checked;
    show_items();
  } else {
    close();
  }
  item.choose(item.checked || !options_.multiple);
}

bool PickList::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::KeyPress) return QFrame::eventFilter(watched, event);
  const auto& press = static_cast<const QKeyEvent&>(*event);
  const auto current = grid_->current();
  switch (press.key()) {
    case Qt::Key_Up:
    case Qt::Key_Down:
    case Qt::Key_PageUp:
    case Qt::Key_PageDown:
      QCoreApplication::sendEvent(grid_, event);
      return true;
    case Qt::Key_Return:
    case Qt::Key_Enter:
      if (current) choose(current->row);
      return true;
    case Qt::Key_Delete:
      if (press.modifiers() != Qt::ShiftModifier || !current) return false;
      if (const auto remove = items_[shown_[current->row]].remove) {
        items_.erase(items_.begin() + static_cast<std::ptrdiff_t>(shown_[current->row]));
        remove();
        narrow();
      }
      return true;
    default:
      return false;
  }
}

void open_pick_list(QWidget* parent, QPoint global, std::vector<PickItem> items,
                    PickOptions options) {
  (new PickList(parent, std::move(items), std::move(options)))->open_at(global);
}

}  // namespace vitrine::app
