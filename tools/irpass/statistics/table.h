// The CSV file that --stats writes and `irpass compare` reads.
#pragma once

#include "statistics/metrics.h"

#include <map>
#include <string>

namespace irpass::tool {

struct ShaderRow {
  std::string file{};
  std::optional<std::string> error{};
  std::string stage{};
  Metrics metrics{};
};

// Each with its line break.
std::string CsvHeader();
std::string CsvLine(const ShaderRow& row);

struct Table {
  std::vector<Metric> columns{};
  // By the name as CsvLine wrote it, which no two files share. A shader that failed has no metrics.
  std::map<std::string, std::optional<Metrics>> rows{};
};

// Also takes the file as a spreadsheet saves it again: with other separators, quoting, columns and formats of numbers.
Result<Table> ParseTable(std::string_view text);

// From a key of Table::rows to the name as messages show it.
std::string ShownName(const std::string& key);

}  // namespace irpass::tool
