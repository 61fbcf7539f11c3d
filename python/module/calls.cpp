#include "python/module/calls.h"

#include <condition_variable>
#include <future>
#include <thread>
#include <utility>

#include "base/stack.h"

namespace ludex::python {
namespace {

namespace py = pybind11;

// Where a worker leaves jobs for the thread that waits for it.
struct Mailbox {
  template <class Change>
  void post(const Change& change) {
    const std::scoped_lock lock(mutex);
    change();
    changed.notify_one();
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::packaged_task<void(bool cancelled)> job;
  bool is_finished = false;
};

thread_local Mailbox* mailbox_of_this_worker = nullptr;

// Returns what a signal's handler raised, if one did.
std::exception_ptr attend(Mailbox& mailbox, std::stop_source& stop) {
  constexpr std::chrono::milliseconds between_looks(20);
  std::exception_ptr raised;
  while (true) {
    std::unique_lock lock(mailbox.mutex);
    mailbox.changed.wait_for(lock, between_looks, [&] { return mailbox.job.valid() || mailbox.is_finished; });
    if (mailbox.is_finished) return raised;
    std::packaged_task<void(bool)> job = std::move(mailbox.job);
    lock.unlock();
    const py::gil_scoped_acquire locked;
    if (!raised && PyErr_CheckSignals() != 0) {
      raised = std::make_exception_ptr(py::error_already_set());
      stop.request_stop();
    }
    if (job.valid()) job(raised != nullptr);
  }
}

}  // namespace

void run_interruptibly(const std::function<void(const Deadline&)>& work) {
  std::exception_ptr failure;
  {
    const py::gil_scoped_release unlocked;
    Mailbox mailbox;
    std::stop_source stop;
    std::jthread worker([&] {
      try {
        run_with_usual_stacks([&] {
          mailbox_of_this_worker = &mailbox;
          work({Clock::time_point::max(), stop.get_token()});
        });
      } catch (...) {
        failure = std::current_exception();
      }
      mailbox.post([&] { mailbox.is_finished = true; });
    });
    const std::exception_ptr raised = attend(mailbox, stop);
    worker.join();
    if (raised) failure = raised;
  }
  if (failure) std::rethrow_exception(failure);
}

void run_in_python(const std::function<void()>& job) {
  if (mailbox_of_this_worker == nullptr) {
    const py::gil_scoped_acquire locked;
    return job();
  }
  std::packaged_task<void(bool)> task([&](bool cancelled) {
    if (cancelled) throw Cancelled();
    job();
  });
  std::future<void> done = task.get_future();
  mailbox_of_this_worker->post([&] { mailbox_of_this_worker->job = std::move(task); });
  done.get();
}

SharedObject share(py::object object) {
  return {new py::object(std::move(object)), [](py::object* kept) {
            const py::gil_scoped_acquire locked;
            delete kept;
          }};
}

void* memory_of(py::handle array, std::size_t bytes) {
  Py_buffer buffer;
  if (PyObject_GetBuffer(array.ptr(), &buffer, PyBUF_WRITABLE | PyBUF_C_CONTIGUOUS) != 0)
    throw py::error_already_set();
  void* const memory = buffer.buf;
  const bool fits = std::cmp_equal(buffer.len, bytes);
  PyBuffer_Release(&buffer);
  if (!fits) throw UsageError("an array has the wrong size");
  return memory;
}

}  // namespace ludex::python
