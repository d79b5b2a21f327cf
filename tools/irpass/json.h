#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace irpass::tool {

// Writes one JSON value. Callbacks write what is inside an object or an array.
class Json {
 public:
  void Put(std::string_view text);
  void Put(std::same_as<bool> auto truth) { Start(truth ? "true" : "false"); }
  template <std::integral Number>
    requires(!std::same_as<Number, bool>)
  void Put(Number number) {
    Start(std::to_string(number));
  }

  template <class T>
  void Field(std::string_view key, const T& value) {
    Key(key);
    Put(value);
  }

  void Object(std::invocable auto fill) {
    Start("{");
    fill();
    text_ += '}';
  }

  void Array(std::invocable auto fill) {
    Start("[");
    fill();
    text_ += ']';
  }

  template <class... Items>
  void Tuple(const Items&... items) {
    Array([&] { (Put(items), ...); });
  }

  // A field that is an array, with what `put` writes for each item.
  void List(std::string_view key, const auto& items, auto put) {
    Key(key);
    Array([&] {
      for (const auto& item : items) put(item);
    });
  }

  // The same with an object for each item, whose fields `put` writes.
  void Objects(std::string_view key, const auto& items, auto put) {
    List(key, items, [&](const auto& item) { Object([&] { put(item); }); });
  }

  const std::string& text() const { return text_; }

 private:
  // Begins a value or a key, after a comma if it follows another.
  void Start(std::string_view token);
  void Key(std::string_view key);

  std::string text_;
};

}  // namespace irpass::tool
