//===- FlangNames.cpp - How Flang spells a program's names ----------------===//
//
// After `_Q` come the scopes and then the thing itself, each as a capital and a
// name in lower case:
//
//   M module   S submodule   F procedure, or with no name the main program
//   B a block's number       P procedure   E variable   EC constant
//
//===----------------------------------------------------------------------===//

#include "ompnames/FlangNames.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames {

static bool isPartOfSymbol(char Byte) {
  return isAlnum(Byte) || Byte == '_' || Byte == '$';
}

std::string demangleFortran(StringRef Symbol) {
  constexpr StringLiteral MainProgram = "main";
  if (Symbol == "_QQmain")
    return MainProgram.str();
  StringRef Rest = Symbol;
  if (!Rest.consume_front("_Q"))
    return Symbol.str();
  SmallVector<StringRef, 4> Names;
  while (!Rest.empty()) {
    char Tag = Rest.front();
    if (!Rest.consume_front("EC"))
      Rest = Rest.drop_front();
    StringRef Name = Rest.take_while([](char Byte) {
      return isPartOfSymbol(Byte) && toLower(Byte) == Byte;
    });
    Rest = Rest.drop_front(Name.size());
    if (Tag == 'F' && Name.empty())
      Name = MainProgram;
    if (Name.empty() || !StringRef(Rest.empty() ? "PE" : "MSFB").contains(Tag))
      break;
    if (Tag != 'B')
      Names.push_back(Name);
    if (Rest.empty())
      return join(Names, "::");
  }
  return Symbol.str();
}

std::string demangleProcedure(StringRef Symbol) {
  if (std::string Readable = demangleFortran(Symbol); Readable != Symbol)
    return Readable;
  Symbol.consume_back("_");
  return Symbol.str();
}

std::string demangleFortranIn(StringRef Text) {
  std::string Readable;
  while (!Text.empty()) {
    size_t Length = std::max<size_t>(1, Text.take_while(isPartOfSymbol).size());
    Readable += demangleFortran(Text.take_front(Length));
    Text = Text.drop_front(Length);
  }
  return Readable;
}

} // namespace ompnames
