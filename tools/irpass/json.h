#pragma once

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <concepts>
#include <string>
#include <string_view>

#include "terminal.h"

namespace irpass::tool {

// Writes one JSON value. Callbacks write what is inside an object or an array.
class Json {
 public:
  void Put(std::string_view text) {
    const std::string valid = AsUtf8(text);
    writer_.String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
  }
  void Put(std::same_as<bool> auto truth) { writer_.Bool(truth); }
  template <std::integral Number>
    requires(!std::same_as<Number, bool>)
  void Put(Number number) {
    writer_.Uint64(number);
  }

  template <class T>
  void Field(std::string_view key, const T& value) {
    Put(key);
    Put(value);
  }

  void Object(std::invocable auto fill) {
    writer_.StartObject();
    fill();
    writer_.EndObject();
  }

  void Array(std::invocable auto fill) {
    writer_.StartArray();
    fill();
    writer_.EndArray();
  }

  template <class... Items>
  void Tuple(const Items&... items) {
    Array([&] { (Put(items), ...); });
  }

  // A field that is an array, with what `put` writes for each item.
  void List(std::string_view key, const auto& items, auto put) {
    Put(key);
    Array([&] {
      for (const auto& item : items) put(item);
    });
  }

  // The same with an object for each item, whose fields `put` writes.
  void Objects(std::string_view key, const auto& items, auto put) {
    List(key, items, [&](const auto& item) { Object([&] { put(item); }); });
  }

  std::string text() const { return {buffer_.GetString(), buffer_.GetSize()}; }

 private:
  rapidjson::StringBuffer buffer_;
  rapidjson::Writer<rapidjson::StringBuffer> writer_{buffer_};
};

}  // namespace irpass::tool
