#pragma once

#include <memory>

namespace vitrine {

// Where a World gets its threads. Implement it to run Vitrine on an engine's job system.
class Executor {
 public:
  using Job = void (*)(void* context, unsigned worker);

  virtual ~Executor() = default;

  // How many jobs can run at once, the calling thread included.
  [[nodiscard]] virtual unsigned concurrency() const = 0;

  // Calls job(context, i) once for each i below `workers`, on any threads and in any order, and
  // returns when all calls have. Each call takes work from a shared queue, so running them one
  // after the other is correct too. Jobs never throw.
  virtual void run(unsigned workers, Job job, void* context) = 0;
};

// The built-in Executor. Its threads start at the first run, and sleep between runs.
class ThreadPool final : public Executor {
 public:
  // `threads` counts the calling thread; 0 asks for one for each core.
  explicit ThreadPool(unsigned threads = 0);
  ~ThreadPool() override;

  [[nodiscard]] unsigned concurrency() const override;
  void run(unsigned workers, Job job, void* context) override;

 private:
  class Crew;
  std::unique_ptr<Crew> crew_;
};

// The vector instructions that a query's loop is compiled for. All give bit-identical results.
enum class InstructionSet : unsigned char { baseline, avx2, avx512 };

// The widest that this processor has, unless the environment variable VITRINE_ISA names a narrower.
[[nodiscard]] InstructionSet best_instruction_set();

}  // namespace vitrine
