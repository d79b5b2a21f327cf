#include <irpass/compile.h>
#include <irpass/interpreter/interpret.h>

#include <gmock/gmock.h>

#include "lowerings/glsl.h"
#include "support/must.h"
#include "support/pass_run.h"

namespace irpass::test {
namespace {

std::string After(const std::string& shader, const std::string& pipeline) {
  Compiler compiler;
  return AsString(
      Must(compiler.Compile(AsBytes(shader), {.output = Format::kText, .pipeline = Must(Pipeline::Parse(pipeline))})));
}

size_t Count(const std::string& text, const std::string& word) {
  size_t count = 0;
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

std::string Subgroups(const std::string& body) {
  std::string source;
  for (const char* name : {"ballot", "vote", "shuffle", "shuffle_relative", "arithmetic", "clustered"})
    absl::StrAppend(&source, "#extension GL_KHR_shader_subgroup_", name, " : require\n");
  return Compute(96, source + "void main() { uint i = gl_LocalInvocationIndex;\n" + body + "}");
}

TEST(SliceSubgroups, GivesWhat32LanesWould) {
  const std::string shader = Subgroups(R"(
    uint at = i * 22, x = i * i % 37;
    if (i % 32 == i / 32) return;
    uvec4 ballot = subgroupBallot(x > 9);
    uint value[22] = uint[](gl_SubgroupSize, gl_SubgroupInvocationID, gl_SubgroupID, gl_NumSubgroups,
        gl_SubgroupLtMask.x + gl_SubgroupEqMask.y, ballot.x + ballot.y, uint(subgroupElect()), uint(subgroupAny(i == 40)),
        uint(subgroupAll(i < 64)), uint(subgroupAllEqual(i / 32)), subgroupBroadcastFirst(i), subgroupBroadcast(x, 7),
        subgroupShuffle(x, 31 - i % 8), subgroupShuffleXor(x, 3), subgroupShuffleUp(x, 2), subgroupAdd(int(x)),
        subgroupExclusiveMax(x), subgroupClusteredAdd(x, 4), subgroupBallotExclusiveBitCount(ballot),
        subgroupBallotFindMSB(uvec4(x + 1, 1, 1, 1)), uint(subgroupInverseBallot(ballot)),
        uint(subgroupBallotBitExtract(ballot, 5)));
    for (uint k = 0; k < 22; ++k) u[at + k] = value[k];)");
  const std::string inputs = "buffer 0:0 = 0*2112 \n buffer 0:1 = 0 \n subgroup_size ";
  Compiler compiler;
  Must(compiler.Read(AsBytes(shader)));
  Inputs narrow{.subgroup_size = 32};
  narrow.buffers[{0, 0}].resize(size_t{4} * 2112);
  narrow.buffers[{0, 1}].resize(4);
  const Outputs expected = Must(Interpret(compiler.shader(), narrow));
  for (const char* width : {"32", "64", "128"}) {
    for (const RouteOutputs& found :
         RunOnEachRoute({.shader = shader, .pipeline = "slice-subgroups", .inputs = inputs + width, .dxbc = false}))
      EXPECT_EQ(Compare(expected, found.outputs).value_or(""), "") << found.route << " on " << width;
  }
}

TEST(SliceSubgroups, ShufflesFromOutsideGiveTheOwnValue) {
  ExpectRun({.shader = Subgroups(R"(
    uvec4 all = uvec4(subgroupShuffle(i, 40), subgroupShuffleDown(i, 1), subgroupShuffleUp(i, 32), subgroupShuffleXor(i, 32));
    if (i == 31) { u[0] = all.x; u[1] = all.y; u[2] = all.z; u[3] = all.w; })"),
             .pipeline = "slice-subgroups(widest=64)",
             .inputs = "buffer 0:0 = 0*4 \n buffer 0:1 = 0 \n subgroup_size 64",
             .expected = "buffer 0:0 = 31*4",
             .dxbc = false});
}

TEST(PackSharedMemory, LetsNeighboursWriteOneWord) {
  const std::string shader = Compute(4, R"(
    struct Cell { uint8_t tag; int16_t delta; };
    shared uint8_t bytes[5]; shared Cell cells[4];
    void main() {
      uint i = gl_LocalInvocationIndex;
      bytes[i + 1] = uint8_t(254 + i); cells[i].tag = uint8_t(i); cells[3 - i].delta = -int16_t(i);
      barrier();
      u[i] = bytes[4 - i]; u[4 + i] = cells[i].delta * 10 + int(cells[i].tag);
    })");
  ExpectRun(
      {shader, "pack-shared-memory", "buffer 0:0 = 9*8 \n buffer 0:1 = 0", "buffer 0:0 = 1 0 255 254 -30 -19 -8 3"});
  EXPECT_THAT(After(shader, "pack-shared-memory"), testing::HasSubstr("var workgroup array<i32, 2>"));
}

TEST(PackSharedMemory, KeepsBlocksAliased) {
  ExpectRun({Compute(1, R"(#extension GL_EXT_shared_memory_block : require
    shared Words { uint words[2]; }; shared Bytes { uint8_t bytes[8]; };
    void main() { words[1] = 0x11223344; bytes[u[0]] = uint8_t(0xAB); u[0] = atomicAdd(words[1], 1); u[1] = bytes[4]; })",
                     "vulkan1.2"),
             "pack-shared-memory", "buffer 0:0 = 6 0 \n buffer 0:1 = 0", "buffer 0:0 = 0x11AB3344 0x45"});
}

// The interpreter makes what a race reads undefined.
TEST(AddBarriers, OrdersAReductionThatReliedOnLockstep) {
  const std::string shader = Compute(4, R"(
    shared uint cells[4];
    void main() {
      uint i = gl_LocalInvocationIndex;
      cells[i] = u[i];
      for (uint step = 2; step > 0; step /= 2) { if (i < step) cells[i] += cells[i + step]; }
      u[i] = cells[0] + cells[3];
    })");
  const std::string inputs = "buffer 0:0 = 1 2 3 4 \n buffer 0:1 = 0";
  ExpectRun({shader, "add-barriers", inputs, "buffer 0:0 = 14*4"});
  ExpectRun({.shader = shader,
             .pipeline = "add-barriers(scope=subgroup)",
             .inputs = inputs,
             .expected = "buffer 0:0 = 14*4",
             .dxbc = false});
  EXPECT_EQ(Count(After(shader, "add-barriers,remove-divergent-barriers"), "control_barrier"), 2);
}

TEST(RemoveDivergentBarriers, KeepsThoseThatAllReach) {
  const std::string shader = Compute(2, R"(
    shared uint cells[2];
    void main() {
      uint i = gl_LocalInvocationIndex;
      cells[i] = i + 5;
      if (gl_WorkGroupID.x == 0) barrier();
      if (i == 1) return;
      barrier();
      u[0] = cells[1];
    })");
  ExpectRun({shader, "remove-divergent-barriers", "buffer 0:0 = 0 \n buffer 0:1 = 0", "buffer 0:0 = 6"});
  const std::string text = After(shader, "remove-divergent-barriers");
  EXPECT_EQ(Count(text, "control_barrier"), 1);
  EXPECT_EQ(Count(text, "memory_barrier"), 1);
}

}  // namespace
}  // namespace irpass::test
