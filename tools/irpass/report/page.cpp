#include "report/page.h"

#include "files.h"
#include "json.h"
#include "report/trace.h"
#include "terminal.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

namespace irpass::tool {
namespace {

constexpr std::string_view kPage =
#include "page_generated.inc"
    ;

constexpr std::string_view kPlaceOfData = "/*DATA*/";

// Without `<`, nothing in the data can end the element that holds it.
std::string InScript(const std::string& json) { return absl::StrReplaceAll(json, {{"<", "\\u003c"}}); }

}  // namespace

std::string PageRow(const ShaderRow& row, const Trace* trace, bool is_first) {
  Json json;
  json.Array([&] {
    json.Put(Printable(row.file));
    json.Put(row.error.value_or(""));
    json.Put(row.stage);
    for (const uint64_t number : row.metrics.numbers) json.Put(number);
  });
  std::string text = json.text();
  if (trace != nullptr) text.insert(text.size() - 1, "," + trace->json());
  return (is_first ? "" : ",\n") + InScript(text);
}

Status WritePage(const std::string& path, const std::string& title, const Spool& rows) {
  Json about;
  about.Object([&] {
    about.Field("title", title);
    about.List("metrics", kMetricNames, [&](std::string_view name) { about.Put(name); });
  });
  const size_t place = kPage.find(kPlaceOfData);
  const std::string head = absl::StrCat(std::string(kPage.substr(0, place)), "[", InScript(about.text()), ",[\n");
  return WriteFile(path, head, rows, "]]" + std::string(kPage.substr(place + kPlaceOfData.size())));
}

}  // namespace irpass::tool
