//===- ManifestSection.cpp - Put a manifest into the host's module --------===//

#include "ir/ManifestSection.h"
#include "core/Compat.h"
#include "ompnames/KernelName.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

namespace ompnames {

using namespace llvm;

/// IR can't describe a section that is not loaded, but assembly can.
static std::string sectionAsAssembly(StringRef Name, StringRef Bytes) {
  std::string Text =
      ("\t.pushsection " + Name + ",\"\",%progbits\n\t.ascii \"").str();
  for (size_t At = 0; At != Bytes.size(); ++At) {
    unsigned char Byte = Bytes[At];
    if (isPrint(Byte) && Byte != '"' && Byte != '\\') {
      Text += static_cast<char>(Byte);
      continue;
    }
    // Every later step pays for each letter, so an escape is as short as it can
    // be.
    bool IsBeforeDigit = At + 1 != Bytes.size() && isDigit(Bytes[At + 1]);
    Text += '\\';
    if (IsBeforeDigit || Byte >> 6)
      Text += hexdigit(Byte >> 6);
    if (IsBeforeDigit || Byte >> 3)
      Text += hexdigit(Byte >> 3 & 7);
    Text += hexdigit(Byte & 7);
  }
  Text += "\"\n\t.popsection\n";
  return Text;
}

void appendManifest(Module &Code, const Manifest &Unit) {
  if (Triple(Code.getTargetTriple()).isOSBinFormatELF())
    Code.appendModuleInlineAsm(
        sectionAsAssembly(ManifestSectionName, encodeManifest(Unit)));
}

void addManifestWithoutTarget(Module &Code, StringRef MainFile,
                              unsigned Ignored) {
  // The compiler names the host's version of a region as it would the kernel.
  unsigned Regions =
      Ignored + count_if(Code.functions(), [](const Function &Defined) {
        return !Defined.isDeclaration() && KernelName::parse(Defined.getName());
      });
  if (Regions)
    appendManifest(Code, {NamingSchemeVersion,
                          MainFile.str(),
                          {},
                          LLVM_VERSION_MAJOR,
                          UnitFacts{Regions}});
}

} // namespace ompnames
