//===- Renaming.cpp - Flang's kernel names, and ours for them -------------===//

#include "flang/Renaming.h"
#include "ir/OffloadInfo.h"
#include "ir/Rename.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/MemoryBuffer.h"

namespace ompnames {

using namespace llvm;

static constexpr StringLiteral TableName = "ompnames.names";

void Renaming::add(StringRef Stock, std::string Final) {
  Names.emplace(Stock, std::move(Final));
}

std::optional<std::string> Renaming::rewrite(StringRef Text) const {
  size_t Start = Text.find(KernelPrefix);
  if (Start == StringRef::npos)
    return std::nullopt;
  // The longest comes first: NAME_l5_1 is a second region of line 5.
  for (size_t End = Text.size(); End != Start; --End) {
    if (!isDigit(Text[End - 1]) || (End != Text.size() && isDigit(Text[End])))
      continue;
    if (auto Found = Names.find(Text.slice(Start, End)); Found != Names.end())
      return Text.take_front(Start).str() + Found->second +
             rewrite(Text.substr(End)).value_or(Text.substr(End).str());
  }
  return std::nullopt;
}

void Renaming::apply(Module &Code, const Paths &Files) const {
  if (!Names.empty() || Files.hasPrefixMap())
    renameModule(Code, Files, [&](StringRef Text) { return rewrite(Text); });
}

void Renaming::applyToKeys(Module &Code) const {
  if (Names.empty())
    return;
  std::vector<OffloadKey> Keys = readOffloadKeys(Code);
  for (OffloadKey &Key : Keys)
    if (auto Found = Names.find(Key.symbol()); Found != Names.end())
      if (auto Final = KernelName::parse(Found->second))
        Key = {/*IsVariable=*/false, *Final};
  writeOffloadKeys(Code, Keys);
}

void Renaming::attachTo(Module &Code) const {
  LLVMContext &Context = Code.getContext();
  for (const auto &[Stock, Final] : Names)
    Code.getOrInsertNamedMetadata(TableName)->addOperand(
        MDNode::get(Context, {MDString::get(Context, Stock),
                              MDString::get(Context, Final)}));
}

Renaming Renaming::takeFrom(Module &Code) {
  Renaming Taken;
  NamedMDNode *Table = Code.getNamedMetadata(TableName);
  if (!Table)
    return Taken;
  for (const MDNode *Row : Table->operands())
    Taken.add(cast<MDString>(Row->getOperand(0))->getString(),
              cast<MDString>(Row->getOperand(1))->getString().str());
  Code.eraseNamedMetadata(Table);
  return Taken;
}

Expected<Renaming> Renaming::read(StringRef HostBitcode) {
  auto File = MemoryBuffer::getFile(HostBitcode);
  if (!File)
    return errorCodeToError(File.getError());
  LLVMContext Context;
  auto Host = getLazyBitcodeModule(**File, Context);
  if (!Host)
    return Host.takeError();
  return takeFrom(**Host);
}

} // namespace ompnames
