// Uses the Manager and each standard header that VECS programs count on getting from VECS.h.
#include "VECS.h"

int main() {
  vecs::Registry registry;
  const std::function<void()> insert = [&] {
    for (int i = 0; i < 1000; ++i) registry.Insert(i, std::string("orc"));
  };
  std::thread other(insert);
#if defined(REGISTRYTYPE_PARALLEL)
  insert();
  other.join();
#else
  other.join();
  insert();
#endif
  std::this_thread::sleep_for(std::chrono::seconds(0));
#if !defined(_WIN32)
  usleep(0);
#endif

  std::set<vecs::Handle> handles;
  std::map<std::string, std::vector<int>> numbers;
  for (auto row : registry.GetView<vecs::Handle, int, std::string>()) {
    handles.insert(std::get<0>(row));
    numbers[std::get<2>(row)].push_back(std::get<1>(row));
  }
  assert(numbers.size() == 1);
  const auto sevens = std::count(numbers["orc"].begin(), numbers["orc"].end(), 7);
  std::cout << handles.size() << " entities, " << sevens << " sevens\n";

  vecs::Manager manager(std::make_shared<vecs::ThreadPool>(2), std::make_shared<vecs::Registry>());
  const bool managed = manager.Get<int>(manager.Insert(7).get()) == 7;
  return handles.size() == 2000 && sevens == 2 && managed ? 0 : 1;
}
