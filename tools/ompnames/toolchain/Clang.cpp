//===- Clang.cpp - The user's Clang, which need not be ours ---------------===//

#include "toolchain/Clang.h"
#include "ompnames/Compat.h"
#include "ompnames/Error.h"
#include "toolchain/CompileCommand.h"
#include "toolchain/PluginFile.h"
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

/// A vendor may give its Clang another banner, and a driver of its own.
static Error refuse(StringRef Name) {
  std::optional<ClangKind> Kind;
  if (auto Compile = CompileCommand::parse({Name.str()}))
    consumeError(Compile->identify().moveInto(Kind));
  else
    consumeError(Compile.takeError());
  if (Kind && Kind->IsFlang)
    return makeError("'" + Name + "' is " + Kind->str() +
                     "; name the Clang of that version, which links its code");
  if (Kind)
    return makeError("'" + Name + "' is " + Kind->str() +
                     ", whose driver ompnames doesn't know; " + StillWorks);
  return makeError("'" + Name + "' is not Clang " +
                   Twine(object::ClangAbi::OldestMajor) + " or later");
}

Expected<Clang> Clang::find(StringRef Name,
                            std::vector<std::string> ExtraArgs) {
  Clang Found;
  Found.ExtraArgs = std::move(ExtraArgs);
  if (Error Failure = findProgram(Name).moveInto(Found.Path))
    return Failure;
  Expected<std::string> Banner = Found.ask("--version");
  if (!Banner)
    return Banner.takeError();
  Found.Abi = object::ClangAbi::forMajor(object::parseClangMajor(*Banner));
  if (Found.Abi.Major < object::ClangAbi::OldestMajor)
    return refuse(Name);
  Found.Triple = valueAfter(*Banner, "Target: ").str();

  Found.BinFolder = valueAfter(*Banner, "InstalledDir: ").str();
  if (Found.Abi.ShowsRealFolder &&
      sys::fs::exists(Found.BinFolder + "/" + Found.Abi.LinkTool))
    return Found;
  Expected<std::string> Resources =
      Driver{Found.Path}.ask("-print-resource-dir");
  if (!Resources)
    return Resources.takeError();
  // The resources are in PREFIX/lib/clang/VERSION.
  SmallString<128> Bin;
  if (!sys::fs::real_path(*Resources + "/../../../bin", Bin))
    Found.BinFolder = Bin.str().str();
  return Found;
}

Expected<Clang> Clang::findBeside(const Driver &Flang) {
  Expected<std::string> Resources =
      Driver{Flang.Path}.ask("-print-resource-dir");
  if (!Resources)
    return Resources.takeError();
  SmallString<128> Path(*Resources + "/../../../bin/clang");
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  Expected<Clang> Found = find(Path);
  if (Found)
    Found->ExtraArgs = Flang.ExtraArgs;
  return Found;
}

bool Clang::hasArgument(StringRef Start) const {
  return any_of(ExtraArgs,
                [&](StringRef Given) { return hasPrefix(Given, Start); });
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
  Expected<std::string> Known = ask("-print-file-name=libomptarget.so");
  if (!Known)
    return Known.takeError();
  Folders.push_back(sys::path::parent_path(*Known));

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

bool isForProfiling(StringRef Argument) {
  return any_of(std::array{"--coverage", "-coverage", "-ftest-coverage",
                           "-fcoverage", "-fprofile", "-fcs-profile"},
                [&](StringRef Start) { return hasPrefix(Argument, Start); });
}

std::vector<std::string> runtimeLinkFlags(const std::string &Folder) {
  Command Flags;
  if (std::optional<std::string> Helper = findInstalled("gcc/collect2"))
    Flags.push_back(("-B" + sys::path::parent_path(*Helper)).str());
  if (StringRef(Folder).contains(','))
    append_range(Flags, Command{"-Xlinker", "-rpath=" + Folder});
  else
    Flags.push_back("-Wl,-rpath," + Folder);
  // A program that only offloads calls nothing in libomp, but needs it loaded.
  // With -L, the libgomp.so that LLVM keeps there would replace GCC's.
  std::string Host = Folder + "/libomp.so";
  append_range(Flags, Command{"-Wl,--push-state,--no-as-needed",
                              sys::fs::exists(Host) ? Host : "-lomp",
                              Folder + "/libomptarget.so", "-Wl,--pop-state"});
  return Flags;
}

} // namespace ompnames
