#pragma once

#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// Values as bytes, between processes of one build. A struct takes part by having
// `static void fields(auto& self, auto& visit)`, which calls `visit` with its members.
namespace ludex::process {

class Packer {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (add(values), ...);
  }

  std::string bytes;

 private:
  template <class Value>
  void add(const Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::is_same_v<Value, std::string>) {
      add(value.size());
      bytes += value;
    } else if constexpr (requires { value.begin(); }) {
      add(value.size());
      for (const auto& item : value) add(item);
    } else {
      Value::fields(value, *this);
    }
  }
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (fill(values), ...);
  }
  template <class Value>
  Value take() {
    Value value{};
    fill(value);
    return value;
  }

 private:
  std::string_view next(std::size_t size) {
    if (size > rest_.size()) throw std::logic_error("a message between processes was cut short");
    const std::string_view part = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return part;
  }

  template <class Value>
  void fill(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      std::memcpy(static_cast<void*>(&value), next(sizeof value).data(), sizeof value);
    } else if constexpr (std::is_same_v<Value, std::string>) {
      value = next(take<std::size_t>());
    } else if constexpr (requires { value.begin(); }) {
      value.resize(take<std::size_t>());
      for (auto& item : value) fill(item);
    } else {
      Value::fields(value, *this);
    }
  }

  std::string_view rest_;
};

template <class... Values>
std::string pack(const Values&... values) {
  Packer packer;
  packer(values...);
  return std::move(packer.bytes);
}

}  // namespace ludex::process
