//===- CommandLine.cpp - What the subcommands share at the terminal -------===//

#include "cli/CommandLine.h"
#include "ompnames/KernelName.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace ompnames {

bool parseArguments(Arguments Args, cl::OptionCategory &Category,
                    StringRef Overview, StringRef Examples) {
  std::string Epilogue = ("\nEXAMPLES:\n\n" + Examples).str();
  cl::extrahelp Help(Epilogue);
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter(printVersion);
  return cl::ParseCommandLineOptions(static_cast<int>(Args.size()), Args.data(),
                                     Overview, &errs());
}

void printVersion(raw_ostream &OS) {
  OS << "ompnames " OMPNAMES_VERSION " (naming scheme " << NamingSchemeVersion
     << ", built with LLVM " LLVM_VERSION_STRING ")\n";
}

std::string printable(StringRef Text) {
  std::string Shown;
  for (const UTF8 *Next = Text.bytes_begin(); Next != Text.bytes_end();) {
    const UTF8 *Start = Next;
    UTF32 Code = 0;
    bool Valid = convertUTF8Sequence(&Next, Text.bytes_end(), &Code,
                                     strictConversion) == conversionOK;
    if (Valid && Code >= 0x20 && (Code < 0x7f || Code >= 0xa0)) {
      Shown.append(Start, Next);
      continue;
    }
    Shown += "\\x" + toHex(ArrayRef<uint8_t>(Start, 1), /*LowerCase=*/true);
    Next = Start + 1;
  }
  return Shown;
}

void relay(raw_ostream &OS, StringRef Messages, StringRef Indent) {
  SmallVector<StringRef> Lines;
  SplitString(Messages, Lines, "\n");
  for (StringRef Line : Lines)
    OS << Indent << printable(Line) << '\n';
}

void reportWarning(const Twine &Message) {
  WithColor::warning(errs(), "ompnames") << printable(Message.str()) << '\n';
}

int reportError(Error Failure) {
  handleAllErrors(std::move(Failure), [](const ErrorInfoBase &Info) {
    WithColor::error(errs(), "ompnames") << printable(Info.message()) << '\n';
  });
  return BadInput;
}

} // namespace ompnames
