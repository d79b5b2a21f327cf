// A Direct3D 11 program that check.sh runs, in a folder that holds shaders/* as DXBC under the same names.
#define COBJMACROS
#include <initguid.h>
// These define their GUIDs only after that header.
#include <d3d11.h>
#include <d3dcompiler.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CALL(object, method, ...) (object)->lpVtbl->method(object, ##__VA_ARGS__)
#define MUST(call) Require(SUCCEEDED(call), #call)
#define EXPECT(condition) Expect(condition, #condition)

enum { kSize = 16 };

typedef struct {
  char bytes[1 << 16];
  size_t size;
} Code;

static const struct {
  float palette[3][4];
  int hole[2];
  unsigned steps, padding;
} kMaterial = {{{1, 2, 3, 4}, {-8, 16, 0.5F, 0}, {32, 0, -5, 7}}, {3, 9}, 5, 0};
static const float kBackground[4] = {-100, -200, -300, -400};

static ID3D11Device* device;
static ID3D11DeviceContext* context;
static int failures;

static void Expect(bool holds, const char* what) {
  failures += !holds;
  if (!holds) printf("FAILED: %s\n", what);
}

static void Require(bool holds, const char* what) {
  Expect(holds, what);
  if (!holds) exit(1);
}

// The result lasts until the next call.
static const Code* Load(const char* name) {
  static Code code;
  FILE* file = fopen(name, "rb");
  Require(file != NULL, name);
  code.size = fread(code.bytes, 1, sizeof code.bytes, file);
  fclose(file);
  return &code;
}

#define LOAD_SHADER(Stage, variable, name)  \
  ID3D11##Stage##Shader* variable;          \
  const Code* variable##_code = Load(name); \
  MUST(CALL(device, Create##Stage##Shader, variable##_code->bytes, variable##_code->size, NULL, &variable))

static ID3D11Buffer* MakeBuffer(UINT use, const void* data, UINT size) {
  ID3D11Buffer* buffer;
  const D3D11_BUFFER_DESC description = {.ByteWidth = size, .BindFlags = use};
  MUST(CALL(device, CreateBuffer, &description, &(D3D11_SUBRESOURCE_DATA){.pSysMem = data}, &buffer));
  return buffer;
}

// With no use, it is for the CPU to read.
static ID3D11Resource* MakeTexture(UINT use) {
  ID3D11Texture2D* texture;
  const D3D11_TEXTURE2D_DESC description = {kSize,
                                            kSize,
                                            1,
                                            1,
                                            DXGI_FORMAT_R32G32B32A32_FLOAT,
                                            {1, 0},
                                            use ? D3D11_USAGE_DEFAULT : D3D11_USAGE_STAGING,
                                            use,
                                            use ? 0 : D3D11_CPU_ACCESS_READ,
                                            0};
  MUST(CALL(device, CreateTexture2D, &description, NULL, &texture));
  return (ID3D11Resource*)texture;
}

static void ComputePattern(void) {
  ID3D11Resource* pattern = MakeTexture(D3D11_BIND_UNORDERED_ACCESS | D3D11_BIND_SHADER_RESOURCE);
  ID3D11UnorderedAccessView* output;
  MUST(CALL(device, CreateUnorderedAccessView, pattern, NULL, &output));
  LOAD_SHADER(Compute, compute, "pattern.comp");
  CALL(context, CSSetShader, compute, NULL, 0);
  CALL(context, CSSetUnorderedAccessViews, 0, 1, &output, NULL);
  CALL(context, Dispatch, 1, kSize, 1);
  CALL(context, ClearState);

  ID3D11ShaderResourceView* input;
  MUST(CALL(device, CreateShaderResourceView, pattern, NULL, &input));
  CALL(context, PSSetShaderResources, 0, 1, &input);
  ID3D11SamplerState* sampler;
  const D3D11_TEXTURE_ADDRESS_MODE wrap = D3D11_TEXTURE_ADDRESS_WRAP;
  const D3D11_SAMPLER_DESC nearest = {.AddressU = wrap, .AddressV = wrap, .AddressW = wrap};
  MUST(CALL(device, CreateSamplerState, &nearest, &sampler));
  CALL(context, PSSetSamplers, 0, 1, &sampler);
}

// One triangle, which covers the target once it is transformed.
static void BindScene(void) {
  static const float kVertices[3][4] = {{0, 0, 0, 0}, {1, 0, 2, 0}, {0, 1, 0, 2}};
  static const float kTransform[4][4] = {{4, 0, 0, 0}, {0, -4, 0, 0}, {0, 0, 1, 0}, {-1, 1, 0, 1}};
  static const D3D11_INPUT_ELEMENT_DESC kElements[] = {
      {"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 0, 0, D3D11_INPUT_PER_VERTEX_DATA, 0},
      {"TEXCOORD", 2, DXGI_FORMAT_R32G32_FLOAT, 0, 8, D3D11_INPUT_PER_VERTEX_DATA, 0}};
  LOAD_SHADER(Vertex, vertex, "scene.vert");
  ID3D11InputLayout* layout;
  MUST(CALL(device, CreateInputLayout, kElements, 2, vertex_code->bytes, vertex_code->size, &layout));
  LOAD_SHADER(Pixel, pixel, "scene.frag");
  ID3D11Buffer* vertices = MakeBuffer(D3D11_BIND_VERTEX_BUFFER, kVertices, sizeof kVertices);
  ID3D11Buffer* camera = MakeBuffer(D3D11_BIND_CONSTANT_BUFFER, kTransform, sizeof kTransform);
  ID3D11Buffer* material = MakeBuffer(D3D11_BIND_CONSTANT_BUFFER, &kMaterial, sizeof kMaterial);
  ID3D11RasterizerState* both_faces;
  const D3D11_RASTERIZER_DESC rasterizer = {.FillMode = D3D11_FILL_SOLID, .CullMode = D3D11_CULL_NONE};
  MUST(CALL(device, CreateRasterizerState, &rasterizer, &both_faces));
  CALL(context, IASetInputLayout, layout);
  CALL(context, IASetVertexBuffers, 0, 1, &vertices, &(UINT){sizeof kVertices[0]}, &(UINT){0});
  CALL(context, VSSetShader, vertex, NULL, 0);
  CALL(context, VSSetConstantBuffers, 0, 1, &camera);
  CALL(context, RSSetState, both_faces);
  CALL(context, RSSetViewports, 1, &(D3D11_VIEWPORT){0, 0, kSize, kSize, 0, 1});
  CALL(context, PSSetShader, pixel, NULL, 0);
  CALL(context, PSSetConstantBuffers, 0, 1, &material);
}

typedef struct {
  bool tessellation, geometry, dual_source;
} Stages;

// What the GLSL says, worked out on the CPU.
static float Expected(Stages stages, int x, int y, int lane) {
  const int mirrored = stages.tessellation ? kSize - 1 - x : x;
  const int u = stages.geometry ? y : mirrored;
  const int v = stages.geometry ? mirrored : y;
  if (u == kMaterial.hole[0] && v == kMaterial.hole[1]) return kBackground[lane];
  float color = (float[]){(15 - u) * (15 - u), (v - 8) / 3, u ^ v, 1}[lane];
  for (int at = 0; at < (int)kMaterial.steps && at <= v; ++at) color += kMaterial.palette[(u + at) % 3][lane];
  const float weight = (float[]){(x + 0.5F) / kSize, (y + 0.5F) / kSize, 0.5F, 0.25F}[lane];
  return stages.dual_source ? color + weight * kBackground[lane] : color;
}

static void Draw(Stages stages) {
  LOAD_SHADER(Hull, hull, "scene.tesc");
  LOAD_SHADER(Domain, domain, "scene.tese");
  LOAD_SHADER(Geometry, geometry, "scene.geom");
  CALL(context, HSSetShader, stages.tessellation ? hull : NULL, NULL, 0);
  CALL(context, DSSetShader, stages.tessellation ? domain : NULL, NULL, 0);
  CALL(context, GSSetShader, stages.geometry ? geometry : NULL, NULL, 0);
  CALL(
      context, IASetPrimitiveTopology,
      stages.tessellation ? D3D11_PRIMITIVE_TOPOLOGY_3_CONTROL_POINT_PATCHLIST : D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  ID3D11BlendState* blend;
  const D3D11_BLEND_DESC blending = {
      .RenderTarget = {{stages.dual_source, D3D11_BLEND_ONE, D3D11_BLEND_SRC1_COLOR, D3D11_BLEND_OP_ADD,
                        D3D11_BLEND_ONE, D3D11_BLEND_SRC1_ALPHA, D3D11_BLEND_OP_ADD, D3D11_COLOR_WRITE_ENABLE_ALL}}};
  MUST(CALL(device, CreateBlendState, &blending, &blend));
  CALL(context, OMSetBlendState, blend, NULL, ~0U);
  ID3D11Resource* target = MakeTexture(D3D11_BIND_RENDER_TARGET);
  ID3D11RenderTargetView* view;
  MUST(CALL(device, CreateRenderTargetView, target, NULL, &view));
  CALL(context, OMSetRenderTargets, 1, &view, NULL);
  CALL(context, ClearRenderTargetView, view, kBackground);
  CALL(context, Draw, 3, 0);

  ID3D11Resource* copy = MakeTexture(0);
  CALL(context, CopyResource, copy, target);
  D3D11_MAPPED_SUBRESOURCE pixels;
  MUST(CALL(context, Map, copy, 0, D3D11_MAP_READ, 0, &pixels));
  int right = 0;
  for (int y = 0; y < kSize; ++y) {
    const float(*row)[4] = (const void*)((const char*)pixels.pData + y * pixels.RowPitch);
    for (int x = 0; x < kSize; ++x) {
      bool same = true;
      for (int lane = 0; lane < 4; ++lane) same &= row[x][lane] == Expected(stages, x, y, lane);
      right += same;
    }
  }
  CALL(context, Unmap, copy, 0);
  printf("tessellation %d, geometry %d, dual source %d: %d of %d pixels are exact\n", stages.tessellation,
         stages.geometry, stages.dual_source, right, kSize * kSize);
  EXPECT(right == kSize * kSize);
}

static ID3D11ShaderReflection* Reflect(const char* name) {
  const Code* code = Load(name);
  ID3D11ShaderReflection* shader;
  MUST(D3DReflect(code->bytes, code->size, &IID_ID3D11ShaderReflection, (void**)&shader));
  return shader;
}

// The shader's resources, then the variables of its first constant buffer, must be those expected.
static void ExpectReflection(const char* name, const char* expected) {
  ID3D11ShaderReflection* shader = Reflect(name);
  D3D11_SHADER_DESC whole;
  MUST(CALL(shader, GetDesc, &whole));
  char text[1024] = "";
  for (UINT index = 0; index < whole.BoundResources; ++index) {
    D3D11_SHADER_INPUT_BIND_DESC it;
    MUST(CALL(shader, GetResourceBindingDesc, index, &it));
    const char letter = it.Type <= D3D_SIT_UAV_RWTYPED ? "b?tsu"[it.Type] : '?';
    snprintf(strchr(text, 0), sizeof text - strlen(text), "%s %c%u%s; ", it.Name, letter, it.BindPoint,
             it.Dimension == D3D_SRV_DIMENSION_TEXTURE2D ? " 2d" : "");
  }
  ID3D11ShaderReflectionConstantBuffer* buffer = CALL(shader, GetConstantBufferByIndex, 0);
  D3D11_SHADER_BUFFER_DESC contents = {0};
  if (whole.ConstantBuffers != 0) MUST(CALL(buffer, GetDesc, &contents));
  for (UINT index = 0; index < contents.Variables; ++index) {
    ID3D11ShaderReflectionVariable* variable = CALL(buffer, GetVariableByIndex, index);
    ID3D11ShaderReflectionType* type = CALL(variable, GetType);
    D3D11_SHADER_VARIABLE_DESC it;
    D3D11_SHADER_TYPE_DESC shape;
    MUST(CALL(variable, GetDesc, &it));
    MUST(CALL(type, GetDesc, &shape));
    const char* scalar = shape.Type == D3D_SVT_FLOAT  ? "float"
                         : shape.Type == D3D_SVT_INT  ? "int"
                         : shape.Type == D3D_SVT_UINT ? "uint"
                                                      : "?";
    snprintf(strchr(text, 0), sizeof text - strlen(text), "%s%ux%u %s[%u] at %u size %u; ", scalar, shape.Rows,
             shape.Columns, it.Name, shape.Elements, it.StartOffset, it.Size);
  }
  printf("%s: %s\n", name, text);
  Expect(strcmp(text, expected) == 0, expected);
}

int main(void) {
  ExpectReflection("pattern.comp", "pattern u0 2d; ");
  ExpectReflection("scene.vert", "Camera b0; float4x4 transform[0] at 0 size 64; ");
  ExpectReflection("scene.frag",
                   "pattern_sampler s0; pattern t0 2d; Material b0; float1x4 palette[3] at 0 size 48; "
                   "int1x2 hole[0] at 48 size 8; uint1x1 steps[0] at 56 size 4; ");
  D3D11_SHADER_DESC it;
  ID3D11ShaderReflection* hull = Reflect("scene.tesc");
  MUST(CALL(hull, GetDesc, &it));
  EXPECT(it.cControlPoints == 3 && it.TessellatorDomain == D3D_TESSELLATOR_DOMAIN_TRI);
  ID3D11ShaderReflection* geometry = Reflect("scene.geom");
  MUST(CALL(geometry, GetDesc, &it));
  EXPECT(it.GSMaxOutputVertexCount == 3 && it.GSOutputTopology == D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);

  const D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_11_0;
  MUST(D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, &level, 1, D3D11_SDK_VERSION, &device, NULL,
                         &context));
  ComputePattern();
  BindScene();
  for (int bits = 0; bits < 8; ++bits) Draw((Stages){bits & 1, bits & 2, bits & 4});
  printf("%d checks failed\n", failures);
  return failures != 0;
}
