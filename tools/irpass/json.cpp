#include "json.h"

#include "terminal.h"

#include <rapidjson/writer.h>

namespace irpass::tool {
namespace {

// RapidJSON 1.1's own buffer, and its stack of open objects, add to a null pointer. So it only writes strings, to this.
struct StringStream {
  using Ch = char;

  void Put(char byte) const { *text += byte; }
  static void Flush() {}

  std::string* text;
};

}  // namespace

void Json::Put(std::string_view text) {
  const std::string valid = AsUtf8(text);
  Start("");
  StringStream stream{&text_};
  rapidjson::Writer<StringStream>(stream).String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
}

void Json::Start(std::string_view token) {
  if (!text_.empty() && !text_.ends_with('{') && !text_.ends_with('[') && !text_.ends_with(':')) text_ += ',';
  text_ += token;
}

void Json::Key(std::string_view key) {
  Put(key);
  text_ += ':';
}

}  // namespace irpass::tool
