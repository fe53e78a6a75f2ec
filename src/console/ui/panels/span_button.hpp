#pragma once

#include <QToolButton>
#include <functional>

#include "console/ui/pickers.hpp"

namespace vitrine::app {

// Chooses how far back a panel's charts reach.
class SpanButton : public QToolButton {
 public:
  explicit SpanButton(std::function<void()> changed) : changed_(std::move(changed)) {
    setIcon(themed_icon(Icon::history, Tone::dim));
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setToolTip("How far back the charts reach");
    setText(spans[chosen_].text);
    connect(this, &QToolButton::clicked, this, [this] { open(); });
  }

  [[nodiscard]] double seconds() const { return spans[chosen_].seconds; }

 private:
  struct Span {
    const char* text;
    double seconds;
  };
  static constexpr Span spans[] = {
      {"10 seconds", 10}, {"30 seconds", 30}, {"2 minutes", 120}, {"10 minutes", 600}};

  void open() {
    std::vector<PickItem> items;
    for (std::size_t i = 0; i < std::size(spans); ++i) {
      items.push_back({.text = spans[i].text, .checked = i == chosen_, .choose = [this, i](bool) {
                         chosen_ = i;
                         setText(spans[i].text);
                         changed_();
                       }});
    }
    open_pick_list(this, below(*this), std::move(items), {.prompt = "Show the last", .width = 200});
  }

  std::function<void()> changed_;
  std::size_t chosen_ = 1;
};

}  // namespace vitrine::app
