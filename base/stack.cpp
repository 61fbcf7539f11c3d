#include "base/stack.h"

#include <pthread.h>

#include <csignal>
#include <exception>
#include <new>

namespace ludex {
namespace {

struct ThreadAttributes {
  explicit ThreadAttributes(std::size_t stack_bytes) {
    pthread_attr_init(&value);
    pthread_attr_setstacksize(&value, stack_bytes);
  }
  ThreadAttributes(const ThreadAttributes&) = delete;
  ThreadAttributes& operator=(const ThreadAttributes&) = delete;
  ~ThreadAttributes() { pthread_attr_destroy(&value); }

  pthread_attr_t value{};
};

std::uintptr_t find_stack_floor() {
  pthread_attr_t attributes;
  // This fails for the main thread if there is no /proc.
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return stack_position() - usual_stack_bytes / 4;
  void* lowest = nullptr;
  std::size_t bytes = 0;
  pthread_attr_getstack(&attributes, &lowest, &bytes);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<std::uintptr_t>(lowest);
}

}  // namespace

std::uintptr_t stack_floor() {
  thread_local const std::uintptr_t floor = find_stack_floor();
  return floor;
}

void run_on_new_stack(std::size_t bytes, const std::function<void()>& work) {
  struct Job {
    const std::function<void()>& work;
    std::exception_ptr failure;
  } job{work, nullptr};
  const auto run = [](void* address) -> void* {
    Job& given = *static_cast<Job*>(address);
    try {
      given.work();
    } catch (...) {
      given.failure = std::current_exception();
    }
    return nullptr;
  };
  const ThreadAttributes attributes(bytes);
  pthread_t thread{};
  if (pthread_create(&thread, &attributes.value, run, &job) != 0) throw std::bad_alloc();
  // The new thread stands in for this one, so it must be the one that signals interrupt.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_join(thread, nullptr);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (job.failure) std::rethrow_exception(job.failure);
}

void run_with_usual_stacks(const std::function<void()>& work) {
  const ThreadAttributes usual(usual_stack_bytes);
  pthread_setattr_default_np(&usual.value);
  // The environment and the arguments have already taken some.
  const bool has_room = stack_position() - stack_floor() >= usual_stack_bytes - usual_stack_bytes / 8;
  has_room ? work() : run_on_new_stack(usual_stack_bytes, work);
}

}  // namespace ludex
