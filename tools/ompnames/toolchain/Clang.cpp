//===- Clang.cpp - The user's Clang, which need not be ours ---------------===//

#include "toolchain/Clang.h"
#include "ompnames/Error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <cstdlib>

using namespace llvm;

namespace ompnames {

/// The rest of the first line that holds \p Label.
static StringRef valueAfter(StringRef Text, StringRef Label) {
  return Text.split(Label).second.split('\n').first;
}

static Command commandFor(const Clang &Compiler, ArrayRef<std::string> Args) {
  Command Words = {Compiler.Path};
  append_range(Words, Args);
  append_range(Words, Compiler.ExtraArgs);
  return Words;
}

Expected<Clang> Clang::find(StringRef Name,
                            std::vector<std::string> ExtraArgs) {
  Clang Found;
  Found.ExtraArgs = std::move(ExtraArgs);
  if (Error Failure = findProgram(Name).moveInto(Found.Path))
    return Failure;
  Expected<Outcome> Banner = execute(commandFor(Found, {"--version"}));
  if (!Banner)
    return Banner.takeError();
  if (!Banner->Failure.empty())
    return makeError(Name + " failed to give its version: " + Banner->Failure +
                     ": " + StringRef(Banner->Errors).split('\n').first);
  Found.Abi =
      object::ClangAbi::forMajor(object::parseClangMajor(Banner->Output));
  if (Found.Abi.Major < object::ClangAbi::OldestMajor)
    return makeError("'" + Name + "' is not Clang " +
                     Twine(object::ClangAbi::OldestMajor) + " or later");
  Found.Triple = valueAfter(Banner->Output, "Target: ").str();

  // Up to Clang 18 this is the folder of the link, such as /usr/bin.
  Found.BinFolder = valueAfter(Banner->Output, "InstalledDir: ").str();
  Expected<Outcome> Resources = execute({Found.Path, "-print-resource-dir"});
  if (!Resources)
    return Resources.takeError();
  // The resources are in PREFIX/lib/clang/VERSION.
  SmallString<128> Bin;
  if (!sys::fs::real_path(
          StringRef(Resources->Output).rtrim('\n') + "/../../../bin", Bin))
    Found.BinFolder = Bin.str().str();
  return Found;
}

Error Clang::run(const Twine &Purpose, ArrayRef<std::string> Args) const {
  Command Words = commandFor(*this, Args);
  if (OnCommand)
    OnCommand(joinForShell(Words));
  Expected<Outcome> Result = execute(Words);
  if (!Result)
    return Result.takeError();
  if (OnMessages)
    OnMessages(Result->Output + Result->Errors);
  if (Result->Failure.empty())
    return Error::success();
  return makeError(Path + " failed to " + Purpose + ": " + Result->Failure);
}

Expected<std::string> Clang::findRuntime() const {
  SmallVector<StringRef> Folders;
  for (StringRef Arg : ExtraArgs)
    if (Arg.consume_front("-L"))
      Folders.push_back(Arg);
  std::string Own = BinFolder + "/../lib";
  std::string OwnForTriple = Own + "/" + Triple;
  Folders.append({OwnForTriple, Own});
  if (const char *LibraryPath = std::getenv("LIBRARY_PATH"))
    SplitString(LibraryPath, Folders, ":");
  Expected<Outcome> Known =
      execute(commandFor(*this, {"-print-file-name=libomptarget.so"}));
  if (!Known)
    return Known.takeError();
  Folders.push_back(sys::path::parent_path(Known->Output));

  for (StringRef Folder : Folders) {
    SmallString<128> Real;
    if (!Folder.empty() && sys::fs::exists(Folder + "/libomptarget.so") &&
        !sys::fs::real_path(Folder, Real))
      return Real.str().str();
  }
  std::string Packages = "libomp-" + std::to_string(Abi.Major) + "-dev";
  if (Abi.HasOffloadPackage)
    Packages += " liboffload-" + std::to_string(Abi.Major) + "-dev";
  return makeError("can't find libomptarget.so for Clang " + Twine(Abi.Major) +
                   "; install it (Debian: apt install " + Packages +
                   "), or put its folder in LIBRARY_PATH");
}

std::vector<std::string> runtimeLinkFlags(const std::string &Folder) {
  // A program that only offloads calls nothing in libomp, but needs it loaded.
  std::vector<std::string> Flags = {"-L" + Folder};
  if (StringRef(Folder).contains(','))
    append_range(Flags, Command{"-Xlinker", "-rpath=" + Folder});
  else
    Flags.push_back("-Wl,-rpath," + Folder);
  append_range(Flags, Command{"-Wl,--push-state,--no-as-needed", "-lomp",
                              "-lomptarget", "-Wl,--pop-state"});
  return Flags;
}

} // namespace ompnames
