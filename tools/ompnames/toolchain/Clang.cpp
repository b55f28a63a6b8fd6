//===- Clang.cpp - The user's Clang, which need not be ours ---------------===//

#include "toolchain/Clang.h"
#include "FindRuntimeScript.h"
#include "ompnames/Compat.h"
#include "toolchain/CompileCommand.h"
#include "toolchain/PluginFile.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ompnames {

/// The rest of the first line that holds \p Label.
static StringRef valueAfter(StringRef Text, StringRef Label) {
  return Text.split(Label).second.split('\n').first;
}

/// A vendor may give its Clang another banner, and a driver of its own.
static Error refuse(StringRef Name) {
  std::optional<ClangKind> Kind;
  consumeError(identifyCompiler({Name.str()}).moveInto(Kind));
  if (Kind && Kind->IsFlang)
    return makeError("'" + Name + "' is " + Kind->str() +
                     "; name the Clang of that version, which links its code");
  if (Kind)
    return makeError("'" + Name + "' is " + Kind->str() +
                     ", whose driver ompnames doesn't know; " + StillWorks);
  return makeError("'" + Name + "' is not Clang " +
                   Twine(object::ClangAbi::OldestMajor) + " or later");
}

Expected<Clang> Clang::find(StringRef Name, Command ExtraArgs) {
  Clang Compiler;
  Compiler.ExtraArgs = std::move(ExtraArgs);
  if (Error Failure = findProgram(Name).moveInto(Compiler.Path))
    return Failure;
  Expected<std::string> Banner = Compiler.ask("--version");
  if (!Banner)
    return Banner.takeError();
  Compiler.Abi = object::ClangAbi::forMajor(object::parseClangMajor(*Banner));
  if (Compiler.Abi.Major < object::ClangAbi::OldestMajor)
    return refuse(Name);
  Compiler.Triple = valueAfter(*Banner, "Target: ").str();

  Compiler.BinFolder = valueAfter(*Banner, "InstalledDir: ").str();
  if (Compiler.Abi.ShowsRealFolder &&
      sys::fs::exists(Compiler.BinFolder + "/" + Compiler.Abi.LinkTool))
    return Compiler;
  Expected<std::string> Resources =
      Driver{Compiler.Path}.ask("-print-resource-dir");
  if (!Resources)
    return Resources.takeError();
  // The resources are in PREFIX/lib/clang/VERSION.
  SmallString<128> Bin;
  if (!sys::fs::real_path(*Resources + "/../../../bin", Bin))
    Compiler.BinFolder = Bin.str().str();
  return Compiler;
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
  Expected<Outcome> Search = execute(commandOf(
      {Command{"/bin/sh", "-c", FindRuntimeScript, "sh", Path}, ExtraArgs}));
  if (!Search)
    return Search.takeError();
  if (!Search->Output.empty())
    return StringRef(Search->Output).drop_back().str();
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

Command runtimeLinkFlags(const std::string &Folder) {
  Command Flags;
  if (std::optional<std::string> Helper = findInstalled("gcc/collect2"))
    Flags.push_back(("-B" + sys::path::parent_path(*Helper)).str());
  if (StringRef(Folder).contains(','))
    append_range(Flags, Command{"-Xlinker", "-rpath", "-Xlinker", Folder});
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
