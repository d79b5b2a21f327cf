// The library as a host gets it: installed, found, linked, and extended by a plugin.
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <irpass/cache.h>

#include <filesystem>

#include "support/files.h"
#include "support/process.h"
#include "support/spirv_tools.h"

namespace irpass::test {
namespace {

using testing::HasSubstr;

class Embedding : public testing::Test {
 protected:
  std::string Succeed(std::vector<std::string> command, std::string_view input = "") const {
    const Outcome outcome = RunProgram(std::move(command), {.input = input, .folder = Path("")});
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    return outcome.out;
  }

  std::string Path(const std::string& name) const { return folder_ / name; }
  void Install() const { Succeed({IRPASS_CMAKE, "--install", IRPASS_BINARY_DIR, "--prefix", Path("prefix")}); }

 private:
  TemporaryFolder folder_;
};

// The example is built without exceptions and RTTI.
TEST_F(Embedding, AHostFindsTheInstalledPackage) {
  Install();
  Succeed({IRPASS_CMAKE, "-S", SourcePath("examples/embed"), "-B", "build", "-DCMAKE_PREFIX_PATH=" + Path("prefix"),
           std::string("-DCMAKE_CXX_COMPILER=") + IRPASS_COMPILER, std::string("-DCMAKE_CXX_FLAGS=") + IRPASS_FLAGS});
  Succeed({IRPASS_CMAKE, "--build", "build"});
  EXPECT_THAT(Succeed({"ctest", "--test-dir", "build", "--output-on-failure"}), HasSubstr("0 tests failed out of 2"));
}

TEST_F(Embedding, AHostInCAsksPkgConfig) {
  Install();
  Succeed({"sh", "-c",
           "export PKG_CONFIG_PATH=$(dirname $(find \"$PWD\" -name irpass.pc)) && "
           "cc -std=c99 -Wall -Wextra -Wpedantic -Werror -c \"$0\" $(pkg-config --cflags irpass) && " IRPASS_COMPILER
           " " IRPASS_FLAGS " embed.o $(pkg-config --libs irpass) -Wl,-rpath,$PKG_CONFIG_PATH/..",
           SourcePath("examples/embed/embed.c")});
  EXPECT_THAT(Succeed({"./a.out", SourcePath("examples/embed/tint.ir")}), HasSubstr("tint is in b0"));
}

TEST_F(Embedding, WorksBesideAnotherLlvm) {
  if (IRPASS_HAS_OTHER_LLVM == 0) GTEST_SKIP() << "only one LLVM is installed";
  std::vector<std::string> command = {IRPASS_DIGEST};
  for (const char* name : {"calls", "loops"}) {
    const std::string folder = SourcePath("tests/vulkan/shaders/");
    command.push_back(Path(name));
    WriteFile(command.back(),
              AsString(AsBytes(CompileGlsl("comp", ReadFile(folder + name + ".comp"), "vulkan1.1", {"-I" + folder}))));
  }
  const std::string alone = Succeed(command);
  EXPECT_THAT(alone, testing::Not(HasSubstr("refused")));
  command[0] = IRPASS_DIGEST_BESIDE_LLVM;
  EXPECT_EQ(Succeed(command), alone);
}

TEST_F(Embedding, APluginAddsItsPass) {
  EXPECT_THAT(Succeed({IRPASS_PROGRAM, "--load-plugin", IRPASS_PLUGIN_FILE, "passes"}), HasSubstr("clamp-sqrt"));
  EXPECT_THAT(Succeed({IRPASS_PROGRAM, "passes", "clamp-sqrt", "--load-plugin", IRPASS_PLUGIN_FILE}),
              HasSubstr("minimum"));
  EXPECT_THAT(Succeed({IRPASS_PROGRAM, "--load-plugin", IRPASS_PLUGIN_FILE, "-p", "clamp-sqrt(minimum=0.25)", "-"},
                      "function %f(%x: f32) -> f32 {\n%y = sqrt f32 %x\nreturn %y\n}"),
              HasSubstr("nmax f32 %x, 0.25"));
  const Outcome missing = RunProgram({IRPASS_PROGRAM, "--load-plugin", "none.so", "passes"});
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.err, HasSubstr("cannot load the plugin none.so"));
}

TEST_F(Embedding, TheRecompilerWritesBothFormats) {
  // mov o0, v0; end
  WriteFile(Path("code"), AsString(AsBytes(Words{0x13U << 26, 0x22U << 26})));
  WriteFile(Path("descriptors"), AsString(AsBytes(Words{0x36F})));
  Succeed({IRPASS_RECOMPILER, "code", "descriptors", "spirv", "out"});
  EXPECT_EQ(SpirvValComplaint(AsWords(AsBytes(ReadFile(Path("out"))))), "");
  Succeed({IRPASS_RECOMPILER, "code", "descriptors", "dxbc", "out"});
  EXPECT_THAT(Succeed({IRPASS_PROGRAM, "dis", "out"}), HasSubstr("mov o0.xyzw, v0.xyzw"));
}

// The version is that of the sources as they are now, and a change in any folder of the library changes it.
TEST_F(Embedding, TheCodeVersionFollowsTheSource) {
  const std::vector<std::string> folders = absl::StrSplit(IRPASS_FOLDERS, ',');
  const auto version = [&] {
    Succeed({IRPASS_CMAKE, "-DROOT=" + Path("."), "-DFOLDERS=" + absl::StrReplaceAll(IRPASS_FOLDERS, {{",", ";"}}),
             "-DOUTPUT=version.cpp", "-P", SourcePath("cmake/WriteVersion.cmake")});
    const std::string text = ReadFile(Path("version.cpp"));
    return std::stoull(text.substr(text.find("0x")), nullptr, 16);
  };
  for (const std::string& folder : folders) {
    std::filesystem::create_directories(Path(folder));
    std::filesystem::copy(SourcePath(folder), Path(folder), std::filesystem::copy_options::recursive);
  }
  uint64_t last = version();
  EXPECT_EQ(last, CodeVersion());
  for (const char* edited :
       {"ir/include/irpass/ir/ops.def", "passes/simplify/exact_rules.cpp", "backends/dxbc/writer.cpp"}) {
    WriteFile(Path(edited), ReadFile(Path(edited)) + " ");
    const uint64_t next = version();
    EXPECT_NE(std::exchange(last, next), next) << edited;
  }
}

}  // namespace
}  // namespace irpass::test
