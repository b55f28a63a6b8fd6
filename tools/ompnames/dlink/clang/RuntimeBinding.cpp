//===- RuntimeBinding.cpp - Keep a library's calls from GCC's runtime -----===//
//
// A caller from gcc or gfortran brings libgomp, and a link binds a name to the
// first runtime that has it. A library's `omp_get_num_devices` would then see
// no device. So its members call `__ompnames_omp_get_num_devices`, which goes
// to LLVM's runtime if the process has both.
//
// A reference to the symbol's version would be simpler, but GNU ld then writes
// a broken program, and mold none.
//
//===----------------------------------------------------------------------===//

#include "dlink/ElfEditor.h"
#include "dlink/clang/Steps.h"
#include "object/linking/SymbolVersions.h"
#include "ompnames/Hash.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ompnames::dlink {

static constexpr StringLiteral ForwarderPrefix = "__ompnames_";

// No function of the interface takes anything but integers and pointers, or
// more than 13 of them. Only the timers return something else.
static constexpr StringLiteral Forwarding = R"cpp(
#define WORDS(T) T a, T b, T c, T d, T e, T f, T g, T h, T i, T j, T k, T l, T m, T n
typedef long Function(WORDS(long));
extern "C" __attribute__((weak)) void *dlsym(void *, const char *), *dlvsym(void *, const char *, const char *);
static void bind(Function *&Target, const char *Name, const char *Version) {
  if (dlsym && dlvsym && dlsym(0, "GOMP_offload_register_ver"))
    if (void *Own = dlvsym(0, Name, Version))
      Target = (Function *)Own;
}
#define FORWARD(Name, Version) \
  extern "C" Function Name; \
  static Function *To##Name = Name; \
  __attribute__((constructor(1))) static void bind##Name() { bind(To##Name, #Name, Version); } \
  extern "C" __attribute__((weak, visibility("hidden"))) long __ompnames_##Name(WORDS(long)) { \
    return To##Name(WORDS()); \
  }
)cpp";

/// In the order of the link, as both libraries have some functions.
static Error readVersions(const Clang &Compiler, StringMap<std::string> &Into) {
  Expected<std::string> Folder = Compiler.findRuntime();
  if (!Folder)
    return Folder.takeError();
  Expected<std::string> Host = Compiler.ask("-print-file-name=libomp.so");
  if (!Host)
    return Host.takeError();
  std::string Beside = *Folder + "/libomp.so";
  for (const std::string &Path : {sys::fs::exists(Beside) ? Beside : *Host,
                                  *Folder + "/libomptarget.so"}) {
    Expected<Input> Runtime = readInput(Path);
    if (!Runtime)
      return Runtime.takeError();
    // A vendor's may be a linker script.
    if (!Runtime->Files.front().IsLinked)
      continue;
    auto Symbols = readOpenMPSymbols(Runtime->Files.front());
    if (!Symbols)
      return errorIn(Path, Symbols.takeError());
    for (const VersionedSymbol &Listed : *Symbols)
      if (Listed.IsDefined && Listed.IsDefault &&
          !hasPrefix(Listed.Name, "omp_get_wt"))
        Into.try_emplace(Listed.Name, Listed.Version);
  }
  return Error::success();
}

/// Code without a directive counts too, if Clang signed it.
static bool isClangs(const HostFile &File) {
  auto Uses = [&](StringRef Prefix) {
    return any_of(File.Symbols, [&](const Symbol &Used) {
      return hasPrefix(Used.Name, Prefix);
    });
  };
  return File.Elf.isObject() && !Uses("GOMP_") &&
         (!File.ClangMajors.empty() || Uses("__kmpc_") || Uses("__tgt_"));
}

/// The function of the runtime that \p Used may stand for. A member of a joined
/// library has been redirected before.
static StringRef calleeOf(const Symbol &Used) {
  StringRef Name = Used.Name;
  Name.consume_front(ForwarderPrefix);
  return (Used.isDefined() || !Used.IsOptional) && hasPrefix(Name, "omp_")
             ? Name
             : "";
}

Error bindToLlvmRuntime(const Clang &Compiler, std::vector<NewMember> &Members,
                        WarningHandler Warn) {
  std::vector<std::pair<NewMember *, HostFile>> Callers;
  StringSet<> Defined;
  for (NewMember &Object : Members) {
    Expected<HostFile> File =
        readHostFile({Object.Name, Object.Name, Object.Name, Object.Bytes});
    if (!File)
      return File.takeError();
    bool Calls = false, Forwards = false;
    for (const Symbol &Listed : File->Symbols) {
      if (calleeOf(Listed).empty())
        continue;
      Calls |= !Listed.isDefined();
      Forwards |=
          Listed.isExternal() && hasPrefix(Listed.Name, ForwarderPrefix);
      if (Listed.isExternal())
        Defined.insert(Listed.Name);
    }
    if (Calls && !Forwards && isClangs(*File))
      Callers.emplace_back(&Object, std::move(*File));
  }
  auto IsBound = [&](const auto &Caller) {
    return all_of(Caller.second.Symbols, [&](const Symbol &Used) {
      return Used.isDefined() || calleeOf(Used).empty() ||
             Defined.count(Used.Name);
    });
  };
  if (all_of(Callers, IsBound))
    return Error::success();
  StringMap<std::string> Versions;
  if (Error Failure = readVersions(Compiler, Versions))
    Warn(toString(std::move(Failure)) +
         "; so the library's omp_* calls may reach GCC's runtime");

  std::set<std::string> Missing;
  for (auto &[Object, File] : Callers) {
    Expected<ElfEditor> Edited = ElfEditor::copyOf(File.Elf);
    if (!Edited)
      return errorIn(Object->Name, Edited.takeError());
    for (const Symbol &Used : File.Symbols) {
      StringRef Callee = calleeOf(Used);
      if (Used.isDefined() || Defined.count(Used.Name) ||
          !Versions.count(Callee))
        continue;
      std::string Forwarder = (ForwarderPrefix + Callee).str();
      if (!Defined.count(Forwarder))
        Missing.insert(
            ("FORWARD(" + Callee + ", \"" + Versions[Callee] + "\")\n").str());
      Edited->renameSymbol(&Used - File.Symbols.data(), Forwarder);
    }
    Object->Bytes = std::move(*Edited).write();
  }
  if (Missing.empty())
    return Error::success();

  std::string Source = Forwarding.str() + llvm::join(Missing, "");
  Expected<Scratch> Folder = Scratch::create();
  if (!Folder)
    return Folder.takeError();
  Members.push_back(
      {"ompnames-calls-" + utohexstr(hashBytes(Source), true) + ".o", ""});
  return compileMember(Compiler, *Folder, "forwarding", Source)
      .moveInto(Members.back().Bytes);
}

} // namespace ompnames::dlink
