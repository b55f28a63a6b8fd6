//===- Relink.cpp - Have Clang's own link keep its device code ------------===//

#include "dlink/relink/Relink.h"
#include "ompnames/Cache.h"
#include "ompnames/Devices.h"
#include "ompnames/Hasher.h"
#include "ompnames/Relink.h"
#include "toolchain/CompileCommand.h"
#include "toolchain/PluginFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace ompnames::dlink {

/// Names a file, which the stand-in for the wrapper removes.
static constexpr const char *ArrivalVariable = "OMPNAMES_RELINK_ARRIVAL";

static Expected<std::string> findStandIn() {
  if (auto Path = findInstalled(("link/" + WrapperName).str()))
    return *Path;
  return makeError("link/" + WrapperName + " is not installed with ompnames");
}

static Expected<CachePruningPolicy> policyOf(const RelinkSettings &Wanted) {
  auto Policy = parseCachePruningPolicy(Wanted.Policy);
  return Policy ? std::move(Policy)
                : errorIn("--cache-policy", Policy.takeError());
}

Expected<Command> relinkFlags(const RelinkSettings &Wanted) {
  if (Error Failure = policyOf(Wanted).takeError())
    return Failure;
  Expected<std::string> StandIn = findStandIn();
  if (!StandIn)
    return StandIn.takeError();
  Command Flags = {("-B" + sys::path::parent_path(*StandIn)).str()};
  auto Add = [&](StringRef Option, StringRef Value) {
    if (!Value.empty())
      Flags.push_back((SettingPrefix + Option + "=" + Value).str());
  };
  // A recursive make links in other folders.
  SmallString<128> Folder(Wanted.Cache);
  if (!Folder.empty())
    (void)sys::fs::make_absolute(Folder);
  // The shell splits the result of $(...) at spaces, whatever its quotes.
  bool IsPlain = all_of(Folder, [](char Next) {
    return isAlnum(Next) || StringRef("/._-+").contains(Next);
  });
  Add(IsPlain ? "--cache" : "--cache-in-hex",
      IsPlain ? Folder.str().str() : toHex(Folder));
  Add("--cache-policy", Wanted.Policy);
  Add("--jobs", Wanted.Jobs ? utostr(Wanted.Jobs) : "");
  Add("-v", Wanted.IsVerbose ? "1" : "");
  Add("--clang", Wanted.Clang);
  for (const std::string &Arg : Wanted.ClangArgs)
    Add("--clang-arg", Arg);
  return Flags;
}

/// The flags that make a driver which doesn't offload run the wrapper. There
/// are none for Clang 14, which has no wrapper.
static Expected<Command> flagsToReachWrapper(const Command &Words) {
  auto Kind = identifyCompiler(Words);
  if (!Kind)
    return Kind.takeError();
  if (!*Kind)
    return Command{"-wrapper", cantFail(findStandIn())};
  if (ClangAbi::forMajor((*Kind)->Major).LinkTool != WrapperName)
    return Command();
  // Flang has no --offload-link.
  if ((*Kind)->IsFlang)
    return Command{"-fopenmp",
                   "-fopenmp-targets=" + std::string(LLVM_HOST_TRIPLE)};
  return Command{"--offload-link"};
}

Error runLinkCommand(Command Words, const RelinkSettings &Wanted,
                     WarningHandler Tell) {
  if (Words.empty())
    return makeError("--link needs a command, after --");
  Expected<Command> Flags = relinkFlags(Wanted);
  Expected<Scratch> Folder = Flags ? Scratch::create() : Flags.takeError();
  Expected<std::string> Arrival =
      Folder ? Folder->write("arrival", "") : Folder.takeError();
  if (!Arrival)
    return Arrival.takeError();
  if (Error Failure = findProgram(Words.front()).moveInto(Words.front()))
    return Failure;
  append_range(Words, *Flags);
  setenv(ArrivalVariable, Arrival->c_str(), /*replace=*/1);
  Expected<Outcome> First = execute(Words);
  if (!First)
    return First.takeError();

  // Asking the driver beforehand would slow every link.
  Flags->clear();
  if (sys::fs::exists(*Arrival)) {
    if (Error Failure = flagsToReachWrapper(Words).moveInto(*Flags))
      return Failure;
    if (Flags->empty())
      Tell("the link is Clang's own, as Clang 14 has no " + WrapperName);
  }
  append_range(Words, *Flags);
  Words.push_back((SettingPrefix + "--host-only").str());
  int Status = Flags->empty() ? passOn(*First) : executeAttached(Words);
  return Status ? makeError(Words.front() + " failed to link")
                : Error::success();
}

/// The driver looks beside itself first, and then on the PATH.
static Expected<std::string> findRealWrapper(StringRef Folder) {
  SmallString<128> Driver;
  if (Folder.empty() &&
      !sys::fs::real_path("/proc/" + Twine(getppid()) + "/exe", Driver))
    Folder = sys::path::parent_path(Driver);
  std::string Beside = (Folder + "/" + WrapperName).str();
  Expected<std::string> Real =
      findProgram(sys::fs::exists(Beside) ? Beside : WrapperName.str());
  if (Real && sys::fs::equivalent(*Real, "/proc/self/exe"))
    return makeError("can't find the real " + WrapperName);
  return Real;
}

/// Starting it to ask costs as much as a tenth of a relink.
static Expected<ClangKind> identifyWrapper(const std::string &Wrapper,
                                           const Cache &Kept) {
  uint64_t Key = hashOf(Wrapper, hashOfFileStatus(Wrapper));
  std::optional<std::string> Banner = Kept.load(Key);
  if (!Banner) {
    if (Error Failure =
            Driver{Wrapper}.ask("--version").moveInto(Banner.emplace()))
      return Failure;
    Kept.store(Key, *Banner);
  }
  unsigned Major = 0;
  StringRef(*Banner).split(" version ").second.consumeInteger(10, Major);
  return ClangKind::fromVersion(Major, *Banner);
}

/// From Clang 20 each device's linker loads the plugin, in its own way. For a
/// CPU only lld can.
static Command flagsForLinkers(const std::string &Plugin,
                               const Command &Expanded) {
  std::set<std::string> Triples;
  for (const DeviceFamily &Family : DeviceFamilies)
    if (Family.Kind != DeviceKind::Cpu)
      Triples.insert(Family.Triple.str());
  auto UsesLld = [&](const std::string &Prefix) {
    return is_contained(Expanded,
                        "--device-compiler=" + Prefix + "-fuse-ld=lld");
  };
  for (StringRef Word : Expanded)
    if (Word.consume_front("--device-compiler="))
      if (std::string Triple = Word.split('=').first.str();
          familyOf(Triple) && (deviceKindOf(Triple) != DeviceKind::Cpu ||
                               UsesLld("") || UsesLld(Triple + "=")))
        Triples.insert(Triple);
  Command Flags;
  for (const std::string &Triple : Triples)
    if (DeviceKind Kind = deviceKindOf(Triple); Kind != DeviceKind::Spirv)
      Flags.push_back(("--device-linker=" + Twine(Triple) +
                       (Kind == DeviceKind::Nvidia ? "=--plugin-opt=" : "=-") +
                       "-load-pass-plugin=" + Plugin)
                          .str());
  return Flags;
}

/// Clang 19's wrapper loads it, and links one target after the other.
static Expected<Command> flagsForWrapper(const std::string &Plugin,
                                         const Scratch &Folder) {
  if (Error Failure = Folder.write(relink::PartsFile, "").takeError())
    return Failure;
  // The wrapper drops an argument with a `=`, which $TMPDIR may have.
  std::string Plain = "/proc/" + itostr(getpid()) + "/fd/" +
                      itostr(open(Folder.path("").c_str(), O_PATH | O_CLOEXEC));
  return Command{"--offload-opt=-load-pass-plugin=" + Plugin,
                 "--device-linker=@" + Plain + relink::PartsFile,
                 "--wrapper-jobs=1"};
}

/// LLVM 23 made it an Expected.
template <typename Outcome>
static void dropOutcome([[maybe_unused]] Outcome Pruned) {
  if constexpr (!std::is_same_v<Outcome, bool>)
    consumeError(Pruned.takeError());
}

static Expected<int> runWithPlugin(const Command &Words,
                                   const Command &Expanded,
                                   const RelinkSettings &Wanted,
                                   const Scratch &Folder, WarningHandler Tell) {
  auto Policy = policyOf(Wanted);
  Expected<ClangKind> Kind =
      Policy ? identifyWrapper(Words.front(), {Wanted.Cache})
             : Policy.takeError();
  if (!Kind)
    return Kind.takeError();
  ClangAbi Abi = ClangAbi::forMajor(Kind->Major);
  std::optional<std::string> Plugin = findInstalled(Kind->linkPluginName());
  if (!Abi.LinkLoadsPlugins || !Plugin) {
    Tell("the link is Clang's own, as " +
         (Abi.LinkLoadsPlugins ? Kind->linkPluginName() + " is not installed"
                               : Kind->str() + " loads no plugin in a link"));
    return executeAttached(Words);
  }
  Expected<Command> Flags = Abi.DeviceLinkerRunsLto
                                ? flagsForLinkers(*Plugin, Expanded)
                                : flagsForWrapper(*Plugin, Folder);
  if (!Flags)
    return Flags.takeError();
  setenv(relink::ScratchVariable, Folder.path("").c_str(), /*replace=*/1);
  setenv(relink::CacheVariable, Wanted.Cache.c_str(), /*replace=*/1);
  setenv(relink::JobsVariable, utostr(Wanted.Jobs).c_str(), /*replace=*/1);
  setenv(relink::VerboseVariable, Wanted.IsVerbose ? "1" : "0", /*replace=*/1);
  Expected<Outcome> Parted = execute(commandOf({Words, *Flags}));
  if (!Parted)
    return Parted.takeError();

  bool HasFailed = !Parted->Failure.empty();
  bool WasParted = sys::fs::exists(Folder.path(relink::SeenFile));
  if (WasParted)
    dropOutcome(pruneCache(Wanted.Cache, *Policy));
  else if (Wanted.IsVerbose && !HasFailed)
    Tell("the link is Clang's own, as it runs no LTO for a device that loads "
         "a plugin");
  // Whole, the optimiser may remove a use that keeps the parts from linking.
  // And parts that no link has taken are missing from the output.
  if ((HasFailed && WasParted && !Abi.DeviceLinkerRunsLto) ||
      sys::fs::get_file_type(Folder.path(relink::PartsFile)) ==
          sys::fs::file_type::fifo_file) {
    if (Wanted.IsVerbose)
      Tell("the link is Clang's own, as its parts don't link");
    return executeAttached(Words);
  }
  return passOn(*Parted);
}

Expected<int> runWrapper(Command Args, const Command &Expanded,
                         const RelinkSettings &Wanted, WarningHandler Tell) {
  if (const char *Arrival = std::getenv(ArrivalVariable))
    (void)sys::fs::remove(Arrival);
  Expected<Scratch> Folder = Scratch::create();
  if (!Folder)
    return Folder.takeError();

  // GCC's -wrapper gives the linker's own command.
  bool IsFromGcc = !Args.empty() && !hasPrefix(Args.front(), "-") &&
                   !hasPrefix(Args.front(), "@");
  bool IsHostOnly =
      IsFromGcc || Wanted.IsHostOnly || !is_contained(Expanded, "-lomptarget");
  Completion Missing;
  if (!Wanted.Clang.empty())
    if (Error Failure =
            complete(Expanded, IsHostOnly, Wanted, *Folder).moveInto(Missing))
      return Failure;
  if (IsFromGcc) {
    if (Error Failure = findProgram(Args.front()).moveInto(Args.front()))
      return Failure;
    if (Missing.BinFolder.empty())
      return executeAttached(Args);
    Args.front().insert(0, "--linker-path=");
    // The wrapper would take GCC's plugin for a library of a CPU's image.
    if (auto Plugin = find(Args, "-plugin"); Args.end() - Plugin > 1)
      Args.erase(Plugin)->insert(0, "--plugin=");
  }
  Expected<std::string> Wrapper = findRealWrapper(Missing.BinFolder);
  if (!Wrapper)
    return Wrapper.takeError();
  for (const std::string &Name : Missing.StaticLibraries)
    std::replace(Args.begin(), Args.end(), "-l" + Name, "-l:lib" + Name + ".a");
  Args = commandOf({*Wrapper, Missing.First, Args, Missing.Words});
  if (Wanted.Cache.empty())
    return executeAttached(Args);
  return runWithPlugin(Args, commandOf({Expanded, Missing.Words}), Wanted,
                       *Folder, Tell);
}

} // namespace ompnames::dlink
