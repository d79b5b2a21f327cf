// The parts that describe a program to applications and tools.
#pragma once

#include "resources.h"

namespace irpass::dxbc::backend {

// RDEF: the resources that are used, and what the constant buffers hold.
std::vector<std::byte> WriteResourceDefinitions(const Target& target, Resources& resources, Layout& layout);

// The RDEF of DXBC input, with the registers that its resources have now. Empty if there is none that stays true.
std::vector<std::byte> KeepResourceDefinitions(const Target& target, Resources& resources);

// STAT, by reading the finished program.
std::vector<std::byte> WriteStatistics(std::span<const uint32_t> program);

}  // namespace irpass::dxbc::backend
