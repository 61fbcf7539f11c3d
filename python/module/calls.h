#pragma once

#include <pybind11/pybind11.h>

#include <atomic>
#include <functional>
#include <span>

#include "base/deadline.h"
#include "base/errors.h"

// Calls between Python and long work in C++.
namespace ludex::python {

// Does the work on a thread of its own, without the interpreter's lock, while the caller's thread attends to
// signals. If a handler raises, as that of Ctrl-C does, the deadline passes, and this throws what was raised.
void run_interruptibly(const std::function<void(const Deadline&)>& work);

// Does the job with the lock. Within such work it runs on the caller's thread, where Ctrl-C reaches it and
// the caller's settings hold, such as torch.no_grad.
void run_in_python(const std::function<void()>& job);

// A Python object that may be dropped without the lock.
using SharedObject = std::shared_ptr<pybind11::object>;
SharedObject share(pybind11::object object);

// The memory of a contiguous array of exactly this size. The array must outlive its use.
void* memory_of(pybind11::handle array, std::size_t bytes);
template <class Item>
std::span<Item> items_of(pybind11::handle array, std::size_t count) {
  return {static_cast<Item*>(memory_of(array, count * sizeof(Item))), count};
}

// Keeps other threads from an object while one uses it without the lock.
class SoleUse {
 public:
  explicit SoleUse(std::atomic<bool>& in_use) : in_use_(in_use) {
    if (in_use.exchange(true)) throw UsageError("another call is still using this object");
  }
  SoleUse(const SoleUse&) = delete;
  SoleUse& operator=(const SoleUse&) = delete;
  ~SoleUse() { in_use_ = false; }

 private:
  std::atomic<bool>& in_use_;
};

}  // namespace ludex::python
