#pragma once

#include <QObject>
#include <QPointer>
#include <functional>
#include <vector>

namespace vitrine::app {

// A signal that needs no meta-object compiler. For the UI thread only.
template <class... Args>
class Notifier {
 public:
  // `listener` is called for as long as `context` lives.
  void listen(QObject* context, std::function<void(Args...)> listener) {
    listeners_.push_back({context, std::move(listener)});
  }

  void notify(Args... args) const {
    // By index and by copy, because a listener may add another.
    for (std::size_t i = 0; i < listeners_.size(); ++i) {
      const Listener listener = listeners_[i];
      if (listener.context) listener.call(args...);
    }
  }

 private:
  struct Listener {
    QPointer<QObject> context;
    std::function<void(Args...)> call;
  };
  std::vector<Listener> listeners_;
};

}  // namespace vitrine::app
