// The report: page.html, with its style, its scripts and the data inside it.
#pragma once

#include "spool.h"
#include "statistics/table.h"

namespace irpass::tool {

class Trace;

// `trace` may be null.
std::string PageRow(const ShaderRow& row, const Trace* trace, bool is_first);

Status WritePage(const std::string& path, const std::string& title, const Spool& rows);

}  // namespace irpass::tool
