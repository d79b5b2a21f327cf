#include <gtest/gtest.h>
#include <irpass/ir/text.h>
#include <irpass/passes/entry_code.h>

#include "support/must.h"

namespace irpass::test {
namespace {

TEST(FinalOutputPoints, AreTheEmitsThatOneGeometryShaderReaches) {
  Shader shader;
  Must(Parse(R"(
entry geometry "twice" %twice () input_points invocations(1) output_points output_vertices(3)
entry geometry "other" %other () input_points invocations(1) output_points output_vertices(1)
function %emit() {
  emit_vertex
}
function %twice() {
  call void %emit()
  call void %emit()
  emit_vertex
}
function %other() {
  emit_vertex
  emit_vertex
  emit_vertex
})",
             shader));
  const std::vector<Value> points = FinalOutputPoints(shader, Stage::kGeometry, shader.entry_points()[0].function);
  ASSERT_EQ(points.size(), 2);
  EXPECT_NE(points[0], points[1]);
  for (const Value point : points) EXPECT_EQ(shader.OpOf(point), Op::kEmitVertex);
}

}  // namespace
}  // namespace irpass::test
