// The `spirv` instructions that work across a subgroup, by SPIR-V's numbers.
#pragma once

#include <irpass/ir/shader.h>

namespace irpass {

enum class SubgroupOp : uint16_t {
  kElect = 333,
  kAll = 334,
  kAny = 335,
  kAllEqual = 336,
  kBroadcast = 337,
  kBroadcastFirst = 338,
  kBallot = 339,
  kInverseBallot = 340,
  kBallotBitExtract = 341,
  kBallotBitCount = 342,
  kBallotFindLsb = 343,
  kBallotFindMsb = 344,
  kShuffle = 345,
  kShuffleXor = 346,
  kShuffleUp = 347,
  kShuffleDown = 348,
  kFirstReduction = 349,
  kLastReduction = 364,
  kQuadBroadcast = 365,
  kQuadSwap = 366,
  kRotate = 4431,
  kPartition = 5296,
  // These have no scope before their operands.
  kBallotKhr = 4421,
  kFirstInvocationKhr = 4422,
  kAllKhr = 4428,
  kAnyKhr = 4429,
  kAllEqualKhr = 4430,
  kReadInvocationKhr = 4432,
};

// Any other `spirv` instruction gives a number that has no name here.
inline SubgroupOp SubgroupOpOf(const Shader& shader, Value foreign) {
  return static_cast<SubgroupOp>(shader.ImmediateOf<ForeignOp>(foreign).opcode);
}

inline bool IsReduction(SubgroupOp op) { return op >= SubgroupOp::kFirstReduction && op <= SubgroupOp::kLastReduction; }

inline bool DependsOnWidth(SubgroupOp op) {
  using enum SubgroupOp;
  return (op >= kElect && op <= kLastReduction) || op == kBallotKhr || op == kFirstInvocationKhr ||
         (op >= kAllKhr && op <= kReadInvocationKhr) || op == kPartition;
}

// Whether it only moves or compares its operand, and so takes any type.
inline bool TakesAnyType(SubgroupOp op) {
  using enum SubgroupOp;
  return (op >= kAllEqual && op <= kBroadcastFirst) || (op >= kShuffle && op <= kShuffleDown) || op == kQuadBroadcast ||
         op == kQuadSwap || op == kRotate || op == kFirstInvocationKhr || op == kReadInvocationKhr;
}

}  // namespace irpass
