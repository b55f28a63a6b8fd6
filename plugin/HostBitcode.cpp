//===- HostBitcode.cpp - The host's IR file, as the device compile sees it ===//
//
// Before it parses anything, a device compile loads the host's IR to learn the
// keys of the regions. We take only the handoff from that file, and give Clang
// a tiny one that holds the keys in their transient form.
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "ir/OffloadInfo.h"
#include "naming/OtherNames.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace ompnames {

using namespace llvm;

static constexpr StringLiteral HandoffName = "ompnames.handoff";

void attachHandoff(Module &HostCode, const Handoff &Host) {
  LLVMContext &Context = HostCode.getContext();
  HostCode.getOrInsertNamedMetadata(HandoffName)
      ->addOperand(
          MDNode::get(Context, MDString::get(Context, encodeHandoff(Host))));
}

Expected<bool> readHostBitcode(StringRef Path, DeviceJob &Device) {
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  // Bitcode stores the strings of metadata as plain bytes (METADATA_STRINGS).
  // Even a lazy reader would first build every global of the module.
  auto Host = findHandoff((*Buffer)->getBuffer());
  if (!Host)
    return createFileError(Path, Host.takeError());
  if (!*Host)
    return false;
  Device.Host = std::move(**Host);

  Device.WasRequested.resize(Device.Host.Sites.size());
  unsigned Line = CommonStandInLine;
  for (const Site &Each : Device.Host.Sites)
    Device.StandInLines.push_back(
        Each.isRegion() || Each.Name.empty() ? CommonStandInLine : ++Line);
  return true;
}

/// The key under which this compile will look up what the host calls \p Key.
static OffloadKey transientKey(OffloadKey Key, const DeviceJob &Device,
                               const StringMap<size_t> &SiteIndexes) {
  std::string Symbol = Key.symbol();
  StringRef Stem = withoutLifetimeSuffix(Symbol);
  auto Found = SiteIndexes.find(Stem);
  if (Found == SiteIndexes.end()) {
    Stem = Symbol;
    if (Key.IsVariable && Stem.consume_back(unitSuffix(Device.Host.UnitHash)))
      Key.Name.Parent = Stem.str();
    return Key;
  }

  const TransientNames &Transient = Device.Transient;
  const Site &Named = Device.Host.Sites[Found->second];
  unsigned Line = Device.StandInLines[Found->second];
  Key.Name = {Transient.device(), Transient.inode(), "", Line};
  if (Named.isRegion())
    Key.Name.Parent = holderName(Found->second);
  else if (Named.Kind == SiteKind::IndirectFunction)
    Key.Name.Parent = Transient.spell(Named.Parent, Line);
  else
    Key.Name.Parent = Transient.spellForVariable(Named.Parent, Line) +
                      Symbol.substr(Stem.size());
  return Key;
}

Expected<sys::fs::TempFile> writeTransientKeys(const DeviceJob &Device) {
  StringMap<size_t> SiteIndexes;
  for (size_t I = 0; I < Device.Host.Sites.size(); ++I)
    SiteIndexes[Device.Host.Sites[I].Name] = I;
  std::vector<OffloadKey> Keys;
  Keys.reserve(Device.Host.Keys.size());
  for (const OffloadKey &Key : Device.Host.Keys)
    if (!isVirtualTableName(Key.Name.Parent))
      Keys.push_back(transientKey(Key, Device, SiteIndexes));
  LLVMContext Context;
  Module Code("", Context);
  writeOffloadKeys(Code, Keys);

  SmallString<128> Pattern;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Pattern);
  sys::path::append(Pattern, "ompnames-%%%%%%%%%%%%.bc");
  auto File = sys::fs::TempFile::create(Pattern);
  if (!File)
    return createFileError(sys::path::parent_path(Pattern), File.takeError());
  raw_fd_ostream OS(File->FD, /*shouldClose=*/false);
  WriteBitcodeToFile(Code, OS);
  OS.flush();
  if (std::error_code Failure = OS.error()) {
    OS.clear_error();
    return joinErrors(createFileError(sys::path::parent_path(Pattern), Failure),
                      File->discard());
  }
  return File;
}

} // namespace ompnames
