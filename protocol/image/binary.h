#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include <boost/pfr/core.hpp>

#include "base/error.h"

// Converts plain structs to bytes and back, member by member. Every start from an image decodes its tables, and JSON
// would take too long for that. Only the build that wrote the bytes can read them.

namespace zygote::binary {

template <class T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;

class Writer {
 public:
  void add(const Scalar auto& value) { bytes_.append(reinterpret_cast<const char*>(&value), sizeof value); }

  void add(const std::string& text) {
    add(static_cast<uint32_t>(text.size()));
    bytes_ += text;
  }

  template <class T>
  void add(const std::vector<T>& items) {
    add(static_cast<uint32_t>(items.size()));
    for (const T& item : items) add(item);
  }

  template <class T>
  void add(const std::optional<T>& value) {
    add(value.has_value());
    if (value) add(*value);
  }

  template <class... Kinds>
  void add(const std::variant<Kinds...>& choice) {
    add(static_cast<uint8_t>(choice.index()));
    std::visit([this](const auto& value) { this->add(value); }, choice);
  }

  template <class T>
  requires std::is_aggregate_v<T>
  void add(const T& members) {
    boost::pfr::for_each_field(members, [this](const auto& member) { this->add(member); });
  }

  [[nodiscard]] std::string take() && { return std::move(bytes_); }

 private:
  std::string bytes_;
};

// Throws Error if the bytes end too soon.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  void read(Scalar auto& value) { std::memcpy(&value, take(sizeof value).data(), sizeof value); }
  void read(bool& value) { value = next<uint8_t>() != 0; }
  void read(std::string& text) { text = take(next<uint32_t>()); }

  template <class T>
  void read(std::vector<T>& items) {
    const auto count = next<uint32_t>();
    if (count > rest_.size()) throw Error("a list is longer than the data");
    items.resize(count);
    for (T& item : items) read(item);
  }

  template <class T>
  void read(std::optional<T>& value) {
    if (next<bool>()) value = next<T>();
  }

  template <class... Kinds>
  void read(std::variant<Kinds...>& choice) {
    const auto index = next<uint8_t>();
    if (index >= sizeof...(Kinds)) throw Error("a value is of an unknown kind");
    choice = std::array{std::variant<Kinds...>(Kinds{})...}.at(index);
    std::visit([this](auto& value) { this->read(value); }, choice);
  }

  template <class T>
  requires std::is_aggregate_v<T>
  void read(T& members) {
    boost::pfr::for_each_field(members, [this](auto& member) { this->read(member); });
  }

  template <class T>
  T next() {
    T value{};
    read(value);
    return value;
  }

 private:
  std::string_view take(size_t size) {
    if (size > rest_.size()) throw Error("the data ends too soon");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

std::string encode(const auto& value) {
  Writer writer;
  writer.add(value);
  return std::move(writer).take();
}

template <class T>
T decode(std::string_view bytes) {
  return Reader(bytes).next<T>();
}

}  // namespace zygote::binary
