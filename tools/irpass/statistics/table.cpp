#include "statistics/table.h"

#include "terminal.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>

namespace irpass::tool {
namespace {

using Cells = std::vector<std::string>;

// On one line, and with no space at its end that a spreadsheet could trim.
std::string TextCell(const std::string& text) {
  std::string cell = Printable(absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\"\""}}));
  if (cell.ends_with(' ')) cell.replace(cell.size() - 1, 1, "\\x20");
  return absl::StrCat("\"", cell, "\"");
}

// Takes one record from the start of the text.
Cells TakeRecord(std::string_view& text, char separator) {
  Cells cells(1);
  bool quoted = false;
  size_t at = 0;
  for (; at < text.size() && (quoted || (text[at] != '\n' && text[at] != '\r')); ++at) {
    if (text[at] == '"') {
      if (!quoted && at > 0 && text[at - 1] == '"') cells.back() += '"';
      quoted = !quoted;
    } else if (text[at] == separator && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += text[at];
    }
  }
  text.remove_prefix(at);
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));
  for (std::string& cell : cells) absl::StripAsciiWhitespace(&cell);
  return cells;
}

// Counts are whole, so three digits after a point or a comma are thousands, and one or two zeros are decimals.
std::optional<uint64_t> ParseCount(const std::string& cell) {
  const std::string plain = absl::StrReplaceAll(cell, {{"\u00A0", " "}, {"\u202F", " "}, {"\u2019", " "}});
  Cells groups = absl::StrSplit(plain, absl::ByAnyChar(".,' "));
  if (groups.size() > 1 && (groups.back() == "0" || groups.back() == "00")) groups.pop_back();
  std::string digits = groups[0];
  if (groups.size() > 1 && (digits.empty() || digits.size() > 3 || digits[0] == '0')) return std::nullopt;
  for (const std::string& group : std::span(groups).subspan(1)) {
    if (group.size() != 3) return std::nullopt;
    digits += group;
  }
  uint64_t count = 0;
  return absl::SimpleAtoi(digits, &count) ? std::optional(count) : std::nullopt;
}

class TableReader {
 public:
  explicit TableReader(std::string_view text) : rest_(text) {}

  Result<Table> Read() {
    if (!FindHeader()) return Error{"it has no header with the columns 'file' and 'status'; --stats writes one"};
    for (size_t index = 0; index < kMetricNames.size(); ++index) {
      if (const size_t column = ColumnOf(kMetricNames.at(index)); column != header_.size()) {
        table_.columns.push_back(static_cast<Metric>(index));
        positions_.push_back(column);
      }
    }
    while (!rest_.empty()) {
      ++row_;
      if (const Status status = AddRow(TakeRecord(rest_, separator_)); !status) {
        return Error{absl::StrCat("row ", row_, ": ", status.error().message)};
      }
    }
    return std::move(table_);
  }

 private:
  size_t ColumnOf(std::string_view name) const { return std::ranges::find(header_, name) - header_.begin(); }

  // A title may come before it.
  bool FindHeader() {
    constexpr size_t kMostTitleRows = 20;
    while (++row_ <= kMostTitleRows) {
      const std::string_view start = rest_;
      for (const char separator : {',', ';', '\t', '|'}) {
        separator_ = separator;
        header_ = TakeRecord(rest_ = start, separator);
        for (std::string& name : header_) name = absl::StrReplaceAll(absl::AsciiStrToLower(name), {{" ", "_"}});
        if (std::max(ColumnOf("file"), ColumnOf("status")) < header_.size()) return true;
      }
    }
    return false;
  }

  Status AddRow(Cells cells) {
    if (std::ranges::all_of(cells, &std::string::empty)) return {};
    cells.resize(header_.size());
    const std::string& file = cells[ColumnOf("file")];
    const std::string status = absl::AsciiStrToLower(cells[ColumnOf("status")]);
    if (status != "ok" && status != "failed") return Error{"the status is '" + status + "', not ok or failed"};
    const auto [row, is_new] = table_.rows.emplace(file, std::nullopt);
    if (!is_new) return Error{file + " is there twice"};
    if (status == "failed") return {};
    Metrics& metrics = row->second.emplace();
    for (size_t index = 0; index < positions_.size(); ++index) {
      const std::string& cell = cells[positions_[index]];
      const std::optional<uint64_t> count = ParseCount(cell);
      if (!count) return Error{absl::StrCat(header_[positions_[index]], " is '", cell, "', not a whole number")};
      metrics[table_.columns[index]] = *count;
    }
    return {};
  }

  std::string_view rest_;
  size_t row_ = 0;
  char separator_ = ',';
  Cells header_;
  std::vector<size_t> positions_;  // of table_.columns
  Table table_;
};

}  // namespace

std::string CsvHeader() {
  std::string line = "file,status,stage,";
  for (const std::string_view name : kMetricNames) (line += name) += ',';
  return line + "error\n";
}

// A cell that starts with a point or a slash, and goes on as a path, is neither a formula nor a number nor a date.
std::string CsvLine(const ShaderRow& row) {
  std::string line = TextCell(row.file.starts_with('/') || row.file.starts_with("./") ? row.file : "./" + row.file);
  absl::StrAppend(&line, row.error ? ",failed," : ",ok,", row.stage, ",");
  for (const uint64_t number : row.metrics.numbers) absl::StrAppend(&line, row.error ? "" : absl::StrCat(number), ",");
  if (row.error) line += TextCell(absl::ascii_isalpha(row.error->c_str()[0]) ? *row.error : "error: " + *row.error);
  return line + "\n";
}

Result<Table> ParseTable(std::string_view text) {
  if (text.find('\0') != std::string_view::npos || AsUtf8(text) != text)
    return Error{"it is not UTF-8: save it as CSV UTF-8"};
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return TableReader(text).Read();
}

std::string ShownName(const std::string& key) {
  return Printable(absl::StrReplaceAll(key.substr(key.starts_with("./") ? 2 : 0), {{"\\\\", "\\"}, {"\\x20", " "}}));
}

}  // namespace irpass::tool
