#pragma once

#include <atomic>
#include <thread>

// What lets threads work on one tree. Its fields are plain data, so a collection can copy them.
namespace ludex {

// A field that is read without its node's lock. A reader also sees all that was written before it.
template <class T>
class Published {
 public:
  constexpr explicit Published(T value = {}) : value_(value) {}

  [[nodiscard]] T get() const { return std::atomic_ref(value_).load(std::memory_order_acquire); }
  void set(T value) { std::atomic_ref(value_).store(value, std::memory_order_release); }

 private:
  mutable T value_;
};

// A mutex would be larger than a leaf, and is held for too short a time to sleep on.
class SpinLock {
 public:
  void lock() {
    constexpr int spins_before_yielding = 200;
    const std::atomic_ref held(held_);
    for (int spins = 0; held.exchange(true, std::memory_order_acquire);) {
      while (held.load(std::memory_order_relaxed)) {
        if (spins == spins_before_yielding) std::this_thread::yield();
        spins += spins < spins_before_yielding ? 1 : 0;
      }
    }
  }
  void unlock() { std::atomic_ref(held_).store(false, std::memory_order_release); }

 private:
  bool held_ = false;
};

// Holds one lock at a time, so nodes cannot deadlock even in a graph with cycles. A lone thread takes none.
class LockHolder {
 public:
  explicit LockHolder(bool is_needed) : is_needed_(is_needed) {}
  LockHolder(bool is_needed, SpinLock& lock) : is_needed_(is_needed) { move_to(lock); }
  LockHolder(const LockHolder&) = delete;
  LockHolder& operator=(const LockHolder&) = delete;
  ~LockHolder() {
    if (held_ != nullptr) held_->unlock();
  }

  void move_to(SpinLock& lock) {
    if (!is_needed_ || held_ == &lock) return;
    if (held_ != nullptr) held_->unlock();
    lock.lock();
    held_ = &lock;
  }

 private:
  bool is_needed_;
  SpinLock* held_ = nullptr;
};

}  // namespace ludex
