#include "support/files.h"
#include "support/must.h"
#include "support/spirv_tools.h"

#include <irpass/formats/dxbc/program.h>
#include <irpass/formats/dxbc/signature.h>

#include <gmock/gmock.h>

#include <cstdlib>

namespace irpass::dxbc {
namespace {

using test::AsBytes;
using test::AsString;
using test::ErrorOf;
using test::Must;

std::vector<uint32_t> Program(std::vector<uint32_t> code) {
  code.insert(code.begin(), {0x50, static_cast<uint32_t>(code.size() + 2)});
  return code;
}

Result<std::vector<uint32_t>> Recode(Bytes part) {
  Result<Decoder> decoder = Decoder::Open(part);
  if (!decoder) return decoder.error();
  std::vector<uint32_t> words = {decoder->version().token(), 0};
  for (Instruction instruction; decoder->Next(instruction);) Must(Encode(instruction, words));
  if (const Status status = decoder->status(); !status) return status.error();
  words[1] = words.size();
  return words;
}

TEST(DxbcProgram, DecodesModifiersAndRelativeIndices) {
  // add_sat r1.xz, -|cb2[r0.y + 5].wzyx|, l(1.0)
  const auto words = Program({0x0B002000, 0x00100052, 1, 0x862081B6, 0xC1, 2, 5, 0x0010001A, 0, 0x4001, 0x3F800000});
  Decoder decoder = Must(Decoder::Open(AsBytes(words)));
  Instruction add;
  ASSERT_TRUE(decoder.Next(add));
  EXPECT_EQ(add.info().name, "add");
  EXPECT_TRUE(add.Has(Control::kSaturate));
  EXPECT_EQ(add.operands[0].mask, 0b0101);
  const Operand& buffer = add.operands[1];
  EXPECT_EQ(buffer.type, OperandType::kConstantBuffer);
  EXPECT_TRUE(buffer.negate && buffer.absolute);
  EXPECT_EQ(buffer.Lane(0), 3);
  EXPECT_EQ(buffer.values[1], 5);
  EXPECT_EQ(buffer.relative[1]->Lane(0), 1);
  EXPECT_EQ(add.operands[2].values[0], 0x3F800000);
  EXPECT_FALSE(decoder.Next(add));
  EXPECT_EQ(Must(Recode(AsBytes(words))), words);
}

TEST(DxbcProgram, GivesLongInstructionsALengthWord) {
  std::vector<uint32_t> table(204, 1);
  table[0] = 0x80000000 | Raw(Opcode::kDclFunctionTable);
  table[1] = table.size();
  table[3] = 200;
  EXPECT_EQ(Must(Recode(AsBytes(Program(table)))), Program(table));
}

TEST(DxbcProgram, RefusesBrokenInstructions) {
  const auto error_of = [](std::vector<uint32_t> code) { return ErrorOf(Recode(AsBytes(Program(std::move(code))))); };
  EXPECT_EQ(error_of({0x0100003E, 0x010007FF}), "byte 12: the opcode is unknown");
  EXPECT_EQ(error_of({0x0000003E}), "byte 8: the instruction's length is too small");
  EXPECT_EQ(error_of({0x0200003E}), "byte 8: the instruction runs past the end of the program");
  EXPECT_EQ(error_of({0x03000036, 0x00100012, 0}), "byte 8: the instruction ends before its operands do");
  EXPECT_EQ(error_of({0x0200001F, 0x000FF000}), "byte 8: an operand's type is unknown");
  std::vector<uint32_t> nested(40, 0x0090000A);  // r[r[r[...
  nested[0] = 0x2800001F;
  EXPECT_EQ(error_of(nested), "byte 8: the instruction has too many relative indices");
  EXPECT_EQ(ErrorOf(Recode(AsBytes(std::vector<uint32_t>{0x50}))), "");
}

void CheckRewrites(const std::string& file) {
  const Container container = Must(Container::Parse(AsBytes(file)));
  if (container.FindCode() != nullptr) {
    EXPECT_TRUE(container.HasValidChecksum());
    const std::vector<uint32_t> words = Must(Recode(container.FindCode()->data));
    EXPECT_EQ(Must(Recode(AsBytes(words))), words);
  }
  // DXIL may be unsigned.
  const size_t first = container.HasValidChecksum() ? 0 : 20;
  EXPECT_TRUE(AsString(Must(container.Write())).substr(first) == file.substr(first));
  for (const Part& part : container.parts()) {
    if (SignatureKindOf(part.tag)) Must(Signature::Parse(part));
  }
}

// Real shaders, which the project does not ship: set IRPASS_CORPUS to a folder with containers in or below it.
TEST(DxbcCorpus, RewritesToTheSameBytes) {
  const char* folder = std::getenv("IRPASS_CORPUS");
  if (folder == nullptr) GTEST_SKIP() << "IRPASS_CORPUS is not set";
  for (const std::string& name : test::ListFiles(folder)) {
    SCOPED_TRACE(name);
    const std::string file = test::ReadFile(folder + ("/" + name));
    if (IsContainer(AsBytes(file))) {
      EXPECT_NO_THROW(CheckRewrites(file));
    }
  }
}

}  // namespace
}  // namespace irpass::dxbc
