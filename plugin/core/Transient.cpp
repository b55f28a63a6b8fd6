//===- Transient.cpp - The names that Clang gives before we rename --------===//

#include "core/Transient.h"
#include "core/Compat.h"
#include "ompnames/KernelName.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <dlfcn.h>

namespace ompnames {

using llvm::StringRef;

static constexpr llvm::StringLiteral AliasMarker = "/.ompnames:";

static std::string hex(uint64_t Number) {
  return llvm::utohexstr(Number, /*LowerCase=*/true);
}

StringRef pluginPath() {
  // Each region asks, and dladdr reads through the library's symbols.
  static const StringRef Path = [] {
    Dl_info Library = {};
    dladdr(reinterpret_cast<void *>(&pluginPath), &Library);
    return Library.dli_fname;
  }();
  return Path;
}

TransientNames::TransientNames(uint32_t Device, uint32_t Inode)
    : Device(Device), Inode(Inode),
      Fields(hex(Device) + "_" + hex(Inode) + "_"),
      PointerSuffix("_" + hex(Inode) + ReferencePointerSuffix.str()) {}

llvm::Expected<TransientNames> TransientNames::forThisPlugin() {
  llvm::sys::fs::UniqueID File;
  if (std::error_code Failure = llvm::sys::fs::getUniqueID(pluginPath(), File))
    return llvm::createFileError(pluginPath(), Failure);
  // Clang keeps 32 bits of each.
  return TransientNames(static_cast<uint32_t>(File.getDevice()),
                        static_cast<uint32_t>(File.getFile()));
}

std::string TransientNames::spell(StringRef Parent, unsigned Line) const {
  return KernelName{Device, Inode, Parent.str(), Line}.str();
}

std::string TransientNames::spellForVariable(StringRef Variable,
                                             unsigned Line) const {
  std::string Name = spell(Variable, Line);
  if (compat::VariableNamesHaveExtraUnderscore)
    Name.insert(KernelPrefix.size(), "_");
  return Name;
}

std::optional<TransientName> TransientNames::findIn(StringRef Text) const {
  TransientName Name;
  Name.Begin = findText(Text, KernelPrefix);
  if (Name.Begin == StringRef::npos)
    return std::nullopt;
  StringRef Rest = Text.drop_front(Name.Begin + KernelPrefix.size());
  Rest.consume_front("_");
  if (!Rest.consume_front(Fields))
    return std::nullopt;

  // The parent may hold "_l1" too, but no suffix of Clang's does. In a source
  // location string the name ends at a semicolon.
  Rest = Rest.split(';').first;
  for (size_t Length = Rest.size();
       (Length = Rest.rfind('_', Length)) != StringRef::npos;) {
    StringRef Tail = Rest.drop_front(Length);
    if (!Tail.consume_front("_l") || Tail.consumeInteger(10, Name.Line))
      continue;
    Name.Parent = Rest.take_front(Length);
    Name.End = Tail.data() - Text.data();
    return Name;
  }
  return std::nullopt;
}

std::optional<std::string> TransientNames::rewrite(StringRef Text,
                                                   Resolver FinalName,
                                                   uint64_t UnitHash) const {
  std::optional<std::string> Result;
  auto Replace = [&](size_t Begin, size_t End, StringRef With) {
    Result = llvm::join_items("", Text.take_front(Begin), With,
                              Text.drop_front(End));
    Text = *Result;
  };
  if (auto Name = findIn(Text))
    Replace(Name->Begin, Name->End, FinalName(*Name));
  if (size_t At = findText(Text, PointerSuffix); At != StringRef::npos)
    Replace(At, At + PointerSuffix.size(),
            unitSuffix(UnitHash) + ReferencePointerSuffix.str());
  if (auto Alias = splitAlias(Text))
    Replace(Alias->File.size(), Text.size() - Alias->Rest.size(), "");
  return Result;
}

std::string unitSuffix(uint64_t UnitHash) { return "_" + hex(UnitHash); }

std::string aliasOf(StringRef File, StringRef Checksum) {
  return (File + AliasMarker + Checksum + ":").str();
}

std::optional<AliasedFile> splitAlias(StringRef Text) {
  StringRef File = Text.take_front(findText(Text, AliasMarker));
  StringRef AfterMarker = Text.substr(File.size() + AliasMarker.size());
  if (AfterMarker.empty())
    return std::nullopt;
  auto [Checksum, Rest] = AfterMarker.split(':');
  return AliasedFile{File, Checksum, Rest};
}

} // namespace ompnames
