// The values of the passes for draws, scaled images, discards and interfaces, at their edges.
#include <gtest/gtest.h>

#include "support/pass_run.h"

namespace irpass::test {
namespace {

// For a shader that has no inputs.
const std::string kOneLane = "input 0 location 0 = 0\n";

const std::string kWords = R"(
struct $Words @block {
  words: array<i32 @array_stride(4)> @offset(0)
}
)";

std::string Draw(int vertex, int base_vertex, int instance, int base_instance) {
  return "input 0 vertex_index = " + std::to_string(vertex) + "\ninput 0 base_vertex = " + std::to_string(base_vertex) +
         "\ninput 0 instance_index = " + std::to_string(instance) +
         "\ninput 0 base_instance = " + std::to_string(base_instance) + "\n";
}

TEST(SubtractDrawBases, CountsFromZero) {
  const std::string shader = R"(
%vertex = var input s32 @builtin(vertex_index)
%instance = var input i32 @builtin(instance_index)
%base = var input s32 @builtin(base_vertex)
%out = var output i32x3 @location(0)
function %read() -> i32 {
  %v = load i32 %vertex
  return %v
}
entry vertex function {
  %v = call i32 %read()
  %i = load i32 %instance
  %b = load i32 %base
  %all = construct i32x3 %v, %i, %b
  store %out, %all
})";
  const std::string out = "output 0 location 0 = ";
  ExpectRun({shader, "subtract-draw-bases", Draw(12, 10, 7, 4), out + "2 3 10"});
  ExpectRun({shader, "subtract-draw-bases", Draw(1, -5, 4, 4), out + "6 0 -5"});
  ExpectRun({shader, "subtract-draw-bases(vertex=false)", Draw(12, 10, 7, 4), out + "12 3 10"});
  ExpectRun({shader, "subtract-draw-bases(instance=false)", Draw(12, 10, 7, 4), out + "2 7 10"});
  ExpectRun({shader, "subtract-draw-bases,supply-draw-parameters(base-vertex=push:0,base-instance=1)",
             Draw(12, 10, 7, 4) + "push = 3", out + "9 6 3"});
}

TEST(SupplyDrawParameters, TakesEachFromItsSource) {
  const std::string shader = R"(
%vertex = var input s32 @builtin(base_vertex)
%instance = var input i32 @builtin(base_instance)
%draw = var input i32 @builtin(draw_index)
%out = var output i32x3 @location(0)
entry vertex function {
  %v = load i32 %vertex
  %i = load i32 %instance
  %d = load i32 %draw
  %all = construct i32x3 %v, %i, %d
  store %out, %all
})";
  const std::string draw = Draw(9, 9, 9, 9);
  ExpectRun({shader, "supply-draw-parameters", draw, "output 0 location 0 = 0 0 0"});
  ExpectRun({shader, "supply-draw-parameters(base-vertex=-3,base-instance=uniform:1:2:4,draw-index=spec:5)",
             draw + "buffer 1:2 = 1 6 1 1\nspec 5 = 8", "output 0 location 0 = -3 6 8"});
}

// Buffer 0 has a gap of one word and then two captured. Buffer 2 has one word for each vertex.
const std::string kCaptured = R"(
%pair = var output i32x2 @location(0) @xfb_buffer(0) @xfb_stride(12) @offset(4)
%single = var output f32 @location(1) @xfb_buffer(2) @xfb_stride(4) @offset(0)
%other = var output f32 @location(2)
entry vertex "main" %main (%pair, %single, %other) xfb
function %main() {
  store %pair, i32x2 (8, 8)
  store %single, 0.5
  store %other, 2.0
  store %pair, i32x2 (1, 2)
})";

void ExpectCapture(const std::string& arguments, const std::string& inputs, const std::string& expected) {
  ExpectRun({kCaptured, "lower-transform-feedback(binding=4," + arguments + ")", inputs,
             expected + "\noutput 0 location 0 = 1 2\noutput 0 location 2 = 2.0"});
}

TEST(LowerTransformFeedback, StoresAtTheVertexsPlace) {
  const std::string buffers = "buffer 0:4 = 9*12\nbuffer 0:6 = 9*4";
  ExpectCapture("vertex-count=2", Draw(10, 10, 5, 5) + buffers, "buffer 0:4 = 9 1 2 9*9\nbuffer 0:6 = 0.5 9*3");
  ExpectCapture("vertex-count=2", Draw(11, 10, 6, 5) + buffers, "buffer 0:4 = 9*10 1 2\nbuffer 0:6 = 9*3 0.5");
  ExpectCapture("vertex-count=push:0,offsets=4:0:8:0", Draw(0, 0, 1, 0) + buffers + "\npush = 1",
                "buffer 0:4 = 9*5 1 2 9*5\nbuffer 0:6 = 9*3 0.5");
}

TEST(LowerTransformFeedback, StoresNothingOfAVertexThatOneBufferCannotHold) {
  for (const char* buffers : {"buffer 0:4 = 9*5\nbuffer 0:6 = 9*4", "buffer 0:4 = 9*6\nbuffer 0:6 = 9"})
    ExpectCapture("vertex-count=2", Draw(1, 0, 0, 0) + buffers, buffers);
}

TEST(LowerTransformFeedback, DoesNotWrapRound) {
  const std::string buffers = "buffer 0:4 = 9*6\nbuffer 0:6 = 9*4";
  ExpectCapture("vertex-count=2", Draw(0x55555556, 0, 0, 0) + buffers, buffers);
  ExpectCapture("vertex-count=2", Draw(0, 1, 0, 0) + buffers, buffers);
  ExpectCapture("vertex-count=2,offsets=64", Draw(0, 0, 0, 0) + buffers, buffers);
}

TEST(LowerTransformFeedback, CapturesMembersArraysAndDoubles) {
  ExpectRun({.shader = R"(
struct $PerVertex @block {
  position: f32x4 @builtin(position) @offset(0)
  size: f32 @builtin(point_size)
}
%vertex = var output $PerVertex @xfb_buffer(0) @xfb_stride(32)
%list = var output array<s32, 2> @location(0) @xfb_buffer(0) @xfb_stride(32) @offset(16)
%wide = var output f64 @location(2) @xfb_buffer(0) @xfb_stride(32) @offset(24)
entry vertex "main" %main (%vertex, %list, %wide) xfb
function %main() {
  store %vertex, ((1.0, 2.0, 3.0, 4.0), 5.0)
  store %list, (-1, 6)
  store %wide, 1.0
})",
             .pipeline = "lower-transform-feedback(binding=0,vertex-count=1),flip-y",
             .inputs = Draw(0, 0, 0, 0) + "buffer 0:0 = 9*9",
             .expected = "buffer 0:0 = 1.0 2.0 3.0 4.0 -1 6 0 0x3ff00000 9\noutput 0 position = 1.0 -2.0 3.0 4.0",
             .dxbc = false});
}

// `code` makes %x from %image.
std::string ImageUser(const std::string& image, const std::string& type, const std::string& code) {
  return "type $Image = image<f32, " + image + ">\n%t = var uniform_constant $Image @set(0) @binding(1)\n" +
         "%out = var output " + type + " @location(0)\nentry fragment function {\n%image = load $Image %t\n" + code +
         "\nstore %out, %x\n}";
}

TEST(ScaleResolution, MultipliesTheCoordinatesOfFetches) {
  std::string image = "image 0:1 size 4 6 =";
  for (int texel = 0; texel < 24; ++texel) image += " " + std::to_string(texel) + ".0*4";
  const auto fetch = [&](const std::string& scale, const std::string& operands, const std::string& texel) {
    ExpectRun({ImageUser("2d", "f32x4", "%x = fetch f32x4 %image, " + operands), "scale-resolution(" + scale + ")",
               kOneLane + image + "\npush = 2.0 3.0", "output 0 location 0 = " + texel});
  };
  fetch("1=2:3", "i32x2 (1, 1), 0 [lod]", "14.0");
  fetch("1=push:0", "i32x2 (1, 1), 0 [lod]", "14.0");
  fetch("1=1.5", "i32x2 (1, 3), 0 [lod]", "17.0");
  fetch("1=2", "i32x2 (2, 1), 0, i32x2 (-1, 1) [lod, const_offset]", "18.0");
  fetch("0=2", "i32x2 (1, 1), 0 [lod]", "5.0");
  fetch("1=2,set=1", "i32x2 (1, 1), 0 [lod]", "5.0");
  ExpectRun({ImageUser("2d, arrayed", "f32x4", "%x = fetch f32x4 %image, i32x3 (1, 0, 1), 0 [lod]"),
             "scale-resolution(1=2)", kOneLane + "image 0:1 size 3 1 layers 3 = 0.0*20 1.0*4 0.0*12",
             "output 0 location 0 = 1.0"});
}

// The guest's image is 7 by 3, so its levels are 3 by 1 and 1 by 1.
TEST(ScaleResolution, GivesTheGuestsSizeOfEachLevel) {
  for (const auto& [level, size] : {std::pair<std::string, std::string>("0", "7 3"), {"1", "3 1"}, {"2", "1 1"}}) {
    const std::string shader = ImageUser("2d, arrayed", "i32x3", "%x = image_size_lod i32x3 %image, " + level);
    ExpectRun({shader, "scale-resolution(1=2)", kOneLane + "image 0:1 size 14 6 layers 2 levels 3 = 0.0*864",
               "output 0 location 0 = " + size + " 2"});
  }
  ExpectRun({ImageUser("2d, storage, r32f", "i32x2", "%x = image_size i32x2 %image"), "scale-resolution(1=1.5)",
             kOneLane + "image 0:1 size 10 3 = 0.0*120", "output 0 location 0 = 7 2"});
}

// Each lane of a quad writes its word before `discard`, and then stores and counts. Lane 1 has the only negative input.
void ExpectDiscard(const std::string& form, const std::string& discard, const std::string& result,
                   const std::string& value) {
  const std::string shader = kWords + R"(
%buffer = var storage_buffer $Words @set(0) @binding(0)
%in = var input f32 @location(0)
%lane = var input i32 @location(1) @flat
%out = var output f32 @location(0)
function %test(%x: f32) [never] {
  %is_negative = flt bool %x, 0.0
  )" + discard + R"(
}
entry fragment function {
  %x = load f32 %in
  %n = load i32 %lane
  %before = access ptr<storage_buffer, i32> %buffer, 0, %n
  store %before, 1
  call void %test(%x)
  %m = iadd i32 %n, 4
  %after = access ptr<storage_buffer, i32> %buffer, 0, %m
  store %after, 2
  %count = access ptr<storage_buffer, i32> %buffer, 0, 8
  %old = atomic_iadd i32 %count, 1, 0, 1
  %twice = fadd f32 %x, %x
  )" + result + "\nstore %out, %result\n}";
  std::string inputs = "buffer 0:0 = 0*9";
  for (const std::string lane : {"0", "1", "2", "3"}) {
    const std::string input = "\ninput " + lane;
    inputs.append(input).append(" location 1 = ").append(lane).append(input).append(" helper_invocation = false");
    inputs.append(input).append(" sample_mask = 1");
    inputs.append(input).append(" location 0 = ").append(lane == "1" ? "-3.0" : "1.0");
  }
  ExpectRun({shader, "convert-discard(to=" + form + ")", inputs,
             "discarded 1\nbuffer 0:0 = 1 1 1 1 2 0 2 2 3\noutput 0 location 0 = " + value});
}

const std::string kKillInLoop = "loop {\nif %is_negative { kill }\nbreak\n}";

TEST(ConvertDiscard, EachFormStopsLaterWrites) {
  for (const char* form : {"demote", "terminate", "kill", "deferred"}) {
    for (const char* op : {"demote", "terminate", "kill"})
      ExpectDiscard(form, std::string("if %is_negative { ") + op + " }", "%result = fneg f32 %twice", "-2.0");
  }
}

TEST(ConvertDiscard, NeighboursKeepTheirDerivatives) {
  for (const char* form : {"demote", "deferred"}) {
    for (const std::string& discard :
         {std::string("if %is_negative { demote }"), kKillInLoop, std::string("if %is_negative { kill }")})
      ExpectDiscard(form, discard, "%result = ddx_fine f32 %twice", "-8.0");
  }
}

TEST(ConvertDiscard, ALaneThatGoesOnIsAHelperAndLeavesItsLoop) {
  const std::string ask = "%helps = is_helper bool\n%one = select f32 %helps, 1.0, 0.0\n%result = ddx_fine f32 %one";
  for (const char* form : {"demote", "deferred"})
    ExpectDiscard(form, "loop {\nif %is_negative { kill } else { break }\n}", ask, "1.0");
}

TEST(RemapBindings, SwapsAndShifts) {
  const std::string shader = kWords + R"(
%from = var storage_buffer $Words @set(0) @binding(0)
%to = var storage_buffer $Words @set(0) @binding(1)
entry compute function {
  %p = access ptr<storage_buffer, i32> %from, 0, 0
  %q = access ptr<storage_buffer, i32> %to, 0, 0
  %x = load i32 %p
  store %q, %x
})";
  const auto copies = [&](const std::string& arguments, const std::string& from, const std::string& to) {
    ExpectRun({shader, "remap-bindings(" + arguments + ")", "buffer " + from + " = 7\nbuffer " + to + " = 0",
               "buffer " + to + " = 7"});
  };
  copies("0=1,1=0", "0:1", "0:0");
  copies("shift=1", "0:1", "0:2");
  copies("0=5:1,shift=16,to-set=2", "5:1", "2:17");
  copies("0=3,to-set=2", "2:3", "2:1");
  copies("set=1,shift=4", "0:0", "0:1");
}

TEST(RemapLocations, MovesArraysWholeAndKeepsComponents) {
  const std::string shader = R"(
%list = var input array<f32, 2> @location(0)
%high = var input f32 @location(2) @component(1)
%out = var output f32x3 @location(0)
entry vertex function {
  %both = load array<f32, 2> %list
  %a = extract f32 %both, 0
  %b = extract f32 %both, 1
  %c = load f32 %high
  %all = construct f32x3 %a, %b, %c
  store %out, %all
})";
  std::string inputs;
  for (const std::string at : {"0", "1", "2", "3"})
    inputs.append("input 0 location ").append(at).append(" = ").append(at).append(".0 ").append(at).append(".5\n");
  ExpectRun({shader, "remap-locations(of=inputs,0=1,2=0)", inputs, "output 0 location 0 = 1.0 2.0 0.5"});
  ExpectRun({shader, "remap-locations(of=inputs,2=0,shift=2)", inputs, "output 0 location 0 = 2.0 3.0 0.5"});
  ExpectRun({shader, "remap-locations(of=outputs,shift=3)", inputs, "output 0 location 3 = 0.0 1.0 2.5"});
}

TEST(FreezeSpecialization, TheHostsValuesNoLongerCount) {
  const std::string shader = R"(
%number = spec i32 4 @spec_id(0)
%step = spec i32 s32 -1 @spec_id(1)
%adds = spec bool true @spec_id(2)
%sum = iadd i32 %number, %step
%chosen = select i32 %adds, %sum, %number
%out = var output i32 @location(0)
entry vertex function {
  store %out, %chosen
})";
  for (const auto& [arguments, value] : {std::pair<std::string, std::string>("all=true", "3"),
                                         {"0=16777217,1=-2", "16777215"},
                                         {"0=4294967295,2=0", "-1"},
                                         {"0=7,all=false", "207"}}) {
    ExpectRun({shader, "freeze-specialization(" + arguments + ")",
               kOneLane + "spec 0 = 100\nspec 1 = 200\nspec 2 = true", "output 0 location 0 = " + value});
  }
}

TEST(KeepEntryPoint, TheOneNamedRuns) {
  ExpectRun({R"(
%out = var output f32 @location(0)
entry vertex "first" function { store %out, 1.0 }
entry vertex "second" function { store %out, 2.0 })",
             "keep-entry-point(name=second)", kOneLane, "output 0 location 0 = 2.0"});
}

TEST(GenerateTessellationControl, PassesEachVertexOnAndSetsTheLevels) {
  ExpectRun({.shader = R"(
%position = var output f32x4 @builtin(position)
%list = var output array<s32, 2> @location(1)
entry vertex function {
  store %position, 0.0
  store %list, zero
})",
             .pipeline = "generate-tessellation-control(vertices=2,outer=1:2:3:4,inner=push:0)",
             .inputs = R"(push = 5.0 6.0
input 0 position vertex 0 = 1.0*4
input 0 position vertex 1 = 2.0*4
input 0 location 1 vertex 0 = 10
input 0 location 1 vertex 1 = 11
input 0 location 2 vertex 0 = -20
input 0 location 2 vertex 1 = -21)",
             .expected = R"(output 0 position vertex 0 = 1.0*4
output 0 position vertex 1 = 2.0*4
output 0 location 1 vertex 1 = 11
output 0 location 2 vertex 0 = -20
output 0 location 2 vertex 1 = -21
output 0 tess_level_outer = 1.0 2.0 3.0 4.0
output 0 tess_level_inner = 5.0 6.0)",
             .dxbc = false});
}

}  // namespace
}  // namespace irpass::test
