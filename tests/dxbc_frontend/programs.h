// Programs that between them reach every part of the frontend.
#pragma once

#include <array>
#include <string_view>

namespace irpass::test {

inline constexpr std::string_view kPixelProgram = R"(ps_5_1
  dcl_globalFlags refactoringAllowed
  dcl_immediateConstantBuffer { {1, 2, 3, 4}, {5, 6, 7, 8} }
  dcl_constantbuffer CB0[2:2][4], dynamicIndexed, space=0
  dcl_sampler S0[0:0], mode_default, space=0
  dcl_resource_texture2d (float,float,float,float) T0[4:*], space=1
  dcl_resource_texture2dms(4) (sint,sint,sint,sint) T1[0:0], space=0
  dcl_uav_typed_texture2d_rov (uint,uint,uint,uint) U0[1:1], space=0
  dcl_input_ps_siv linear noperspective v0.xyzw, position
  dcl_input_ps linear centroid v1.xy
  dcl_input_ps constant v2.x : INDEX uint
  dcl_input vCoverage
  dcl_output o0.xyzw
  dcl_output oDepthLE
  dcl_output oMask
  dcl_temps 4
  dcl_indexableTemp x0[2], 4
  mov r3.x, v2.x
  eval_snapped r0.xy, v1.xyxx, l(1, 2, 0, 0)
  sample_cl_s r1, r2.x, r0.xyxx, T0[r3.x + 4].xyzw {nonuniform}, S0[0], v0.w
  check_access_fully_mapped r2.x, r2.x
  discard_z r2.x
  gather4_po_c r2, r0.xyxx, r3.xxxx, T0[5].xyzw, S0[0].x, l(0.5)
  sample_d r2, r2.xyxx, T0[4].xyzw, S0[0], r1.xyxx, r1.zwzz
  resinfo_rcpFloat r0, r3.x, T0[4].xyzw
  ldms r3.y, r3.xxxx, T1[0].xxxx, l(1)
  samplepos r3.zw, rasterizer.xxxy, r3.y
  imm_atomic_iadd r3.y, U0[1], r3.xyxx, icb[r3.x + 0].y
  mov x0[r3.y + 0].xz, r2.xyzw
  mad_sat o0, r0, -|x0[1].xzxz|, CB0[2][r3.y + 1].wzyx
  mov oDepthLE, r3.z
  and oMask, vCoverage.x, l(3)
  ret)";

inline constexpr std::string_view kComputeProgram = R"(cs_5_0
  dcl_resource_raw t0
  dcl_uav_structured u0, 16
  dcl_input vThreadID.xy
  dcl_temps 4
  dcl_tgsm_raw g0, 64
  dcl_thread_group 4, 2, 1
  ld_raw r0, vThreadID.x, t0.xyzw
  utod r1, r0.xyxx
  loop
    dlt r2.xy, r1.xyzw, r0.xyzw
    breakc_z r2.x
    dmovc r1, r2.xyxx, r0.zwxy, -r1.xyzw
    switch r0.z
      case l(1); callc_nz r2.y, l0; break
      case l(2); udiv r0.x, r0.y, r0.z, r0.w
      default; continuec_nz r0.x; retc_z r0.y; break
    endswitch
    dadd r1.xy, r1.xyxy, r1.zwzw
  endloop
  dtoi r2.xy, r1.xyzw
  imul r2.z, r2.w, r2.x, r2.y
  swapc r0.x, r0.y, r2.z, r0.y, r2.w
  imm_atomic_cmp_exch r0.z, g0, r0.x, r0.y, l(1)
  sync_uglobal_g_t
  imm_atomic_consume r0.w, u0
  store_structured u0.xyzw, r0.w, l(0), r0.xyzw
  ret
  label l0
  bfi r0.xy, r0.zwzz, l(4), r0.xyxx, r0.yxxx
  retc_nz r0.x
  f32tof16 r0.y, r0.x
  msad r0.x, r0.x, r0.y, r0.z
  ret)";

inline constexpr std::string_view kHullProgram = R"(hs_5_0
  hs_decls
  dcl_input_control_point_count 3
  dcl_output_control_point_count 3
  dcl_tessellator_domain domain_isoline
  dcl_tessellator_partitioning partitioning_integer
  dcl_tessellator_output_primitive output_line
  dcl_hs_max_tessfactor l(8.0)
  hs_control_point_phase
  dcl_input vOutputControlPointID
  dcl_input v[3][0].xyzw
  dcl_output o0.xyzw
  dcl_temps 1
  mov r0.x, vOutputControlPointID
  mov o0, v[r0.x + 0][0].xyzw
  ret
  hs_fork_phase
  dcl_hs_fork_phase_instance_count 2
  dcl_input vForkInstanceID
  dcl_input vocp[3][0].x
  dcl_output_siv o0.x, finalLineDensityTessFactor
  dcl_output_siv o1.x, finalLineDetailTessFactor
  dcl_temps 1
  dcl_indexrange o0.x 2
  xor r0.x, vForkInstanceID.x, l(1)
  mov o[r0.x + 0].x, vocp[r0.x + 0][0].x
  ret
  hs_join_phase
  dcl_input_siv vpc0.x, finalLineDensityTessFactor
  dcl_output o2.x
  mov o2.x, vpc0.x
  ret)";

inline constexpr std::string_view kGeometryProgram = R"(gs_5_0
  dcl_input_siv v[1][0].xyzw, position
  dcl_input_siv v[1][1].xy, clip_distance
  dcl_input vPrim
  dcl_inputprimitive point
  dcl_stream m0
  dcl_outputtopology pointlist
  dcl_output_siv o0.xyzw, position
  dcl_output o1.x
  dcl_stream m1
  dcl_outputtopology pointlist
  dcl_output o0.xy
  dcl_maxout 2
  mov o0, v[0][0].xyzw
  mov o1.x, vPrim
  emit_stream m0
  mov o0.xy, v[0][1].xyxx
  emit_then_cut_stream m1
  ret)";

inline constexpr std::string_view kLinkageProgram = R"(ps_5_0
  dcl_constantbuffer CB0[2], immediateIndexed
  dcl_constantbuffer CB1[4], immediateIndexed
  dcl_sampler s0, mode_default
  dcl_resource_texture2d (float,float,float,float) t0
  dcl_resource_texture2d (float,float,float,float) t1
  dcl_function_body fb0
  dcl_function_body fb1
  dcl_function_table ft0 = {fb0}
  dcl_function_table ft1 = {fb1}
  dcl_interface fp0[1][1] = {ft0, ft1}
  dcl_output o0.xyzw
  dcl_temps 2
  fcall fp0[0][0]
  mov o0, r0
  ret
  label fb0
  mov r1, this[0].xyzw
  if_nz cb[r1.x + 0][r1.y + 1].x
    sample r0, l(0.5, 0.5, 0, 0), t[r1.z + 0].xyzw, s[r1.w + 0]
  endif
  ret
  label fb1
  mov r0, l(1.0, 1.0, 1.0, 1.0)
  ret)";

inline constexpr std::array kPrograms = {kPixelProgram, kComputeProgram, kHullProgram, kGeometryProgram,
                                         kLinkageProgram};

}  // namespace irpass::test
