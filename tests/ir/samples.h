// Texts as the printer writes them. Between them they hold every piece of the text form.
#pragma once

#include <array>
#include <string_view>

namespace irpass::test {

inline constexpr std::string_view kDeclarationsSample = R"ir(irpass 1
spirv_version 1.5
addressing physical_storage_buffer64
memory_model vulkan
capability shader
capability float16
extension "SPV_KHR_ray_query"

%count = spec i32 s32 -4 @spec_id(0)
%0 = spec bool true @spec_id(1)
%twice = imul i32 %count, 2
%size = construct i32x3 %twice, 1, 1 @builtin(workgroup_size)
struct $Light {
  s32x2 @offset(0)
  "odd \"name\"\x0a": matrix<f32x3, 2> @offset(16) @col_major @matrix_stride(16)
}
struct $Light#2 @block {
  lights: array<$Light, %twice @array_stride(48)> @offset(0)
  head: ptr<physical_storage_buffer, $Node @array_stride(16)> @offset(512)
  rest: array<f16 @array_stride(2)> @offset(520)
}
%buffer = var storage_buffer $Light#2 @set(0) @binding(1) @counter_buffer(%buffer#2) @user_semantic("A\xff\\")
struct $0 {
}
%buffer#2 = var storage_buffer $0
%nothing = var private $0 = ()
%"2d" = var uniform_constant image<s32, 2d, maybe_depth, arrayed, multisampled, storage, r32i>
%1 = var uniform_constant array<sampler>
%2 = var ptr<workgroup, f64 @array_stride(8)> = 0.1
%table = var private array<s16x2, 3> = ((1, -2), 7, (undef, 0))
%tile = var private spirv<TypeCooperativeMatrixKHR, type f16, 3, %count, 16, 0> = zero
%3 = spirv void ExtInst import "NonSemantic.Example", literal 1, %main, "text", type void
%first = var output f16x4 @location(0) @blend_src(0)
%second = var output f16x4 @location(0) @blend_src(1)
struct $Node {
  next: ptr<physical_storage_buffer, $Node> @offset(0)
}

entry fragment "a b" %main (%second, %first) origin_upper_left fp_fast_math_default(type f32, 0)
entry compute "main" %main () local_size_id(%count, 1, 1) denorm_preserve(32)

function %main() {
  return
}
)ir";

inline constexpr std::string_view kControlSample = R"ir(irpass 1

function %main(%x: relaxed f32, %p: ptr<function, i64> @restrict) -> relaxed f16 [never] {
  %c = flt bool %x, 0.0
  if %c {
    kill
  }
  if %c [always] {
  } else {
    demote
  }
  ^0: if %c -> (%half: f16, %0: i32) {
    block [loop_body] {
      if %c {
        break ^0 0.5, 1
      }
    }
    yield undef, 2
  } else {
    unreachable
  }
  ^outer: loop [never] (%i: i64 = 0, %y: f32 = %x) -> (%last: i64) {
    %x#2 = call f32 %1(%y, f16 1.0)
    ^1: switch %i {
    case 1, -1:
      loop {
        switch 0 {
        default:
          fallthrough ^1 f16 2.0
        }
        if %c {
          break
        }
        continue ^outer 1, 1.0
      }
      fallthrough %half
    default (%h: f16 = 0.0):
      break ^outer %i
    case 0x100000000:
      break
    }
    continue %i, %x#2
  }
  %named = store %p, %last
  return 1.0
}

function %1(%x: f32, %2: f16) -> f32 {
  %3 = spirv void ExtInst import "NonSemantic.Example", literal 2
  spirv void ExtInst import "NonSemantic.Example", literal 3, %3 [writes]
  spirv void IgnoreIntersectionKHR [writes, terminator]
}
)ir";

inline constexpr std::string_view kOpsSample = R"ir(irpass 1

struct $Data {
  s32
  array<f32>
}
%data = var storage_buffer $Data
struct $Sparse {
  s32
  f32x4
}

function %f(%v: f32x4, %image: image<f32, 2d>, %sampler: sampler, %m: matrix<f32x4, 2>) {
  %0 = fadd precise keep_specials relaxed f32x4 %v, 1e-8
  %1 = fma no_contraction keep_nan f32x4 (1.0, -0.0, inf, nan), %v, -nan.0x1
  %2 = extract f32 %v, 3
  %3 = insert f32x4 %v, 1e10, 0
  %uv = shuffle f32x2 %v, f32x2 (0.0, 1.0) [5, 0]
  %4 = flt bool f64 0.1, 5e-324
  %5 = select i8x2 %4, 255, (1, 2)
  %6 = bitcast s32 %2
  %7 = construct f32x4 f32x2 1.0, 2.0, %2
  %8 = matrix_times_vector f32x4 %m, %uv
  %9 = transpose matrix<f32x2, 4> %m
  %p = access nonuniform ptr<storage_buffer, s32> %data, 0
  %10 = load i32 %p, 1 [volatile, visible, non_private, aligned(16)]
  store %p, 0x80000000 [nontemporal]
  %11 = atomic_compare_exchange i32 %p, 1, 0, 0, %10, 7
  %12 = array_length i32 %data, 1
  %local = var function s32 = -1
  %texture = combine sampled_image<image<f32, 2d, depth>> %image, %sampler
  %13 = sample f32 %texture, %v, 0.5, 1.0, i32x2 (1, -1) [projective, compare, bias, const_offset]
  %14 = sample_lod $Sparse %texture, %uv, %uv, %uv [sparse, grad]
  %15 = gather f32x4 %texture, %uv, 0, array<s32x2, 4> (0, 1, (0, 1), (1, 0)) [const_offsets]
  %16 = fetch f32x4 %image, i32x2 0, 0 [lod]
  %17 = image_size_lod i32x2 %image, 0
  control_barrier 2, 2, 264
  return
}
)ir";

inline constexpr std::array kSamples = {kDeclarationsSample, kControlSample, kOpsSample};

}  // namespace irpass::test
