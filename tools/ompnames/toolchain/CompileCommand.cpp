//===- CompileCommand.cpp - A compiler's command, with its launchers ------===//
//
// This is read before every compile, and asking Clang for its version costs as
// much as compiling a small file. So the version is read off the file system
// where that settles it.
//
//===----------------------------------------------------------------------===//

#include "toolchain/CompileCommand.h"
#include "object/format/ClangAbi.h"
#include "ompnames/Compat.h"
#include "toolchain/PluginFile.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace ompnames {

/// Each with its options whose value is the next word.
static constexpr std::pair<StringLiteral, StringLiteral> Launchers[] = {
    {"ccache", ""},
    {"sccache", ""},
    {"distcc", ""},
    {"icecc", ""},
    {"env", "-u --unset -C --chdir"},
    {"nice", "-n --adjustment"},
    {"time", "-f --format -o --output"},
    {"ompnames", "--others"}};

/// How many of \p Words belong to the launcher that they begin with, if any.
static size_t lengthOfLauncher(ArrayRef<std::string> Words) {
  StringRef Name = Words.empty() ? "" : sys::path::filename(Words.front());
  const auto *Launcher = find_if(
      Launchers, [&](const auto &Known) { return Known.first == Name; });
  if (Launcher == std::end(Launchers))
    return 0;
  SmallVector<StringRef, 4> ValueOptions;
  SplitString(Launcher->second, ValueOptions);
  size_t Length = Name == "ompnames" ? 2 : 1;
  for (; Length < Words.size(); ++Length) {
    StringRef Word = Words[Length];
    if (!hasPrefix(Word, "-") && !Word.split('/').first.contains('='))
      break;
    // In a cluster such as -iu, a value follows only the last letter.
    if (hasPrefix(Word, "-") && !hasPrefix(Word, "--"))
      Word = Word.drop_front().drop_until([&](char Letter) {
        return is_contained(ValueOptions, std::string{'-', Letter});
      });
    Length += Word.size() == 1 || is_contained(ValueOptions, Word);
  }
  return std::min(Length, Words.size());
}

Expected<CompileCommand> CompileCommand::parse(Command Words) {
  // As a shell would take KEY=VALUE at the start.
  if (!Words.empty() && StringRef(Words[0]).split('/').first.contains('='))
    Words.insert(Words.begin(), "env");
  CompileCommand Parsed;
  ArrayRef<std::string> Rest = Words;
  while (size_t Length = lengthOfLauncher(Rest)) {
    if (sys::path::filename(Rest.front()) == "env")
      append_range(Parsed.Environment, Rest.take_front(Length));
    Rest = Rest.drop_front(Length);
  }
  if (Rest.empty())
    return makeError("no compiler to run; write it after any launcher, as in "
                     "`ccache clang ARG...`");
  Parsed.Compiler = Words.size() - Rest.size();
  Parsed.Expanded = expandResponseFiles(Rest.drop_front());
  Parsed.Words = std::move(Words);
  return Parsed;
}

void CompileCommand::addQuietly(const std::string &Flag, bool AtEnd) {
  auto First = Words.begin() + Compiler + 1;
  Words.insert(
      AtEnd ? std::find(First, Words.end(), "--") : First,
      {"--start-no-unused-arguments", Flag, "--end-no-unused-arguments"});
}

/// The N of clang-N or clang++-N, or 0.
static unsigned majorInName(StringRef Path) {
  auto [Driver, Version] = sys::path::filename(Path).split('-');
  unsigned Major = 0;
  bool IsClang = Driver == "clang" || Driver == "clang++";
  return IsClang && !Version.getAsInteger(10, Major) ? Major : 0;
}

/// PREFIX/bin/clang has its headers in PREFIX/lib/clang/VERSION. Gives 0 unless
/// that settles it.
static unsigned majorOfResources(StringRef RealPath) {
  std::set<unsigned> Majors;
  std::error_code Failure;
  for (sys::fs::directory_iterator
           Entry(sys::path::parent_path(RealPath) + "/../lib/clang", Failure),
       End;
       !Failure && Entry != End; Entry.increment(Failure)) {
    StringRef Version = sys::path::filename(Entry->path());
    if (unsigned Major = 0; !Version.consumeInteger(10, Major))
      Majors.insert(Major);
  }
  return Majors.size() == 1 ? *Majors.begin() : 0;
}

/// Its major version is 0 where the file system doesn't say.
static ClangKind kindInFileSystem(StringRef Name, StringRef Path) {
  SmallString<128> Real;
  if (sys::fs::real_path(Path, Real))
    return {};
  StringRef Program = sys::path::filename(Real);
  if (Program == "flang")
    return {majorOfResources(Real), "", /*IsFlang=*/true};
  for (unsigned Major :
       {majorInName(Real), Program == "clang" ? majorOfResources(Real) : 0,
        majorInName(Name)})
    if (Major >= object::ClangAbi::OldestMajor)
      return {Major, ""};
  return {};
}

std::optional<ClangKind> parseFlangBanner(StringRef Banner) {
  for (StringRef Line : split(Banner, '\n'))
    for (StringRef Lead : {"flang version ", "flang-new version "})
      if (unsigned Major = 0;
          !Line.split(Lead).second.consumeInteger(10, Major)) {
        ClangKind Kind = ClangKind::fromVersion(Major, Line);
        Kind.IsFlang = true;
        return Kind;
      }
  return std::nullopt;
}

static std::optional<ClangKind> parseMacros(StringRef Macros) {
  unsigned Major = 0;
  if (Macros.split("#define __clang_major__ ")
          .second.consumeInteger(10, Major) ||
      Major < object::ClangAbi::OldestMajor)
    return std::nullopt;
  return ClangKind::fromVersion(Major,
                                Macros.split("#define __VERSION__ \"").second);
}

bool CompileCommand::compilesC() const {
  StringRef Previous;
  for (StringRef Word : Expanded)
    if (hasPrefix(sys::path::extension(Word).lower(), ".c") ||
        (std::exchange(Previous, Word) == "-x" && hasPrefix(Word, "c")))
      return true;
  return false;
}

Expected<std::optional<ClangKind>>
CompileCommand::ask(const Command &Start) const {
  std::string Complaint;
  // A wrapper may add flags that suit only one of the two.
  for (const char *Language : {"c", "c++"}) {
    Expected<Outcome> Macros = execute(
        commandOf({Start, Command{"-E", "-dM", "-x", Language, "/dev/null"}}));
    if (!Macros)
      return Macros.takeError();
    if (StringRef(Macros->Output).contains("#define __VERSION__ "))
      return parseMacros(Macros->Output);
    Complaint = Macros->Errors.empty() ? Macros->Failure : Macros->Errors;
  }
  // Flang and nvcc can't be asked so.
  Expected<Outcome> Banner = execute(commandOf({Start, Command{"--version"}}));
  if (!Banner)
    return Banner.takeError();
  if (std::optional<ClangKind> Flang = parseFlangBanner(Banner->Output))
    return Flang;
  if (!compilesC() ||
      StringRef(Banner->Output).contains("Cuda compiler driver"))
    return std::nullopt;
  return makeError("can't tell whether '" + compiler() +
                   "' is Clang, as `-E -dM` printed no version" +
                   (Complaint.empty() ? "" : ": ") +
                   StringRef(Complaint).split('\n').first);
}

Expected<std::optional<ClangKind>> CompileCommand::identify() const {
  Command Probe = {compiler()};
  // MPICH's wrappers take the compiler from these.
  copy_if(arguments(), std::back_inserter(Probe), [](StringRef Each) {
    return hasPrefix(Each, "-cc=") || hasPrefix(Each, "-cxx=") ||
           hasPrefix(Each, "-config=");
  });
  Probe = inEnvironment(Probe);
  if (Error Failure = findProgram(Probe.front()).moveInto(Probe.front()))
    return Failure;
  // If only upstream's plugin is there, it refuses a vendor's Clang itself.
  ClangKind Likely = Environment.empty()
                         ? kindInFileSystem(compiler(), Probe.front())
                         : ClangKind();
  if (Likely.Major && !hasVendorPlugin(Likely) &&
      !errorToBool(findPlugin(Likely).takeError()))
    return Likely;
  return ask(Probe);
}

Error CompileCommand::notClang() const {
  return makeError("'" + compiler() + "' is not Clang " +
                   Twine(object::ClangAbi::OldestMajor) +
                   " or later, nor a launcher that ompnames knows");
}

bool CompileCommand::loadsPlugin() const {
  StringRef Previous;
  for (StringRef Word : Expanded) {
    if (Word == "-Xclang")
      continue;
    Word.consume_front("-Xclang=");
    if ((Word.consume_front("-fplugin=") ||
         Word.consume_front("-fpass-plugin=") || Previous == "-load") &&
        hasPrefix(sys::path::filename(Word), "libompnames-"))
      return true;
    Previous = Word;
  }
  return false;
}

static bool isNamedClang(StringRef Path) {
  StringRef Name = sys::path::filename(Path);
  return Name == "clang" || Name == "clang++" || majorInName(Name);
}

bool CompileCommand::hidesClang() const {
  bool Offloads = false;
  StringRef Previous;
  for (StringRef Word : Expanded) {
    if (isNamedClang(Word) && !hasPrefix(Previous, "-") &&
        !errorToBool(findProgram(Word).takeError()))
      return true;
    Offloads |= hasPrefix(Word, "-fopenmp-targets=") ||
                hasPrefix(Word, "--offload-targets=") ||
                hasPrefix(Word, "--offload-arch=");
    Previous = Word;
  }
  // Flang takes those flags too.
  return Offloads && compilesC();
}

bool CompileCommand::mayBeCached() const {
  auto IsCache = [](StringRef Word) {
    StringRef Name = sys::path::filename(Word);
    return Name == "ccache" || Name == "sccache";
  };
  if (any_of(Words, IsCache))
    return true;
  SmallString<128> Real;
  Expected<std::string> Path = findProgram(compiler());
  if (errorToBool(Path.takeError()) || sys::fs::real_path(*Path, Real))
    return true;
  // A link may lead to ccache; a script, mpicc or another PATH to anything.
  file_magic Kind = file_magic::unknown;
  bool IsClangItself = Environment.empty() && isNamedClang(Real) &&
                       !identify_magic(Real, Kind) &&
                       Kind != file_magic::unknown;
  return IsCache(Real) ||
         (!IsClangItself && !errorToBool(findProgram("ccache").takeError()));
}

bool CompileCommand::keepOneSidedFlags() {
  bool HasCcache = any_of(
      ArrayRef<std::string>(Words).take_front(Compiler),
      [](StringRef Word) { return sys::path::filename(Word) == "ccache"; });
  auto MayBeParted = [](StringRef Flag, StringRef Value) {
    return (hasPrefix(Flag, "-Xopenmp-target") || hasPrefix(Flag, "-Xarch_")) &&
           !hasPrefix(Value, "-m");
  };
  size_t Kept = 0, Needed = 0;
  for (size_t At = Words.size() - 1; HasCcache && At > Compiler + 1; --At)
    if (MayBeParted(Words[At - 1], Words[At])) {
      Words.insert(Words.begin() + At, "--ccache-skip");
      Words.insert(Words.begin() + --At, "--ccache-skip");
      ++Kept;
    }
  for (size_t At = 1; At < Expanded.size(); ++At)
    Needed += MayBeParted(Expanded[At - 1], Expanded[At]);
  return Kept == Needed;
}

Expected<std::optional<ClangKind>> identifyCompiler(Command Words) {
  auto Compile = CompileCommand::parse(std::move(Words));
  return Compile ? Compile->identify() : Compile.takeError();
}

Expected<std::string> findPluginFlag(Command Words, bool IsFlang) {
  auto Compile = CompileCommand::parse(std::move(Words));
  if (!Compile)
    return Compile.takeError();
  auto Kind = Compile->identify();
  if (!Kind)
    return Kind.takeError();
  if (!*Kind && !IsFlang)
    return Compile->notClang();
  if (!*Kind || (*Kind)->IsFlang != IsFlang)
    return makeError("'" + Compile->compiler() +
                     (IsFlang ? "' is not Flang" : "' is Flang; give --flang"));
  Expected<std::string> Plugin = findPlugin(**Kind);
  if (!Plugin)
    return Plugin;
  return (*Kind)->pluginFlag() + *Plugin;
}

} // namespace ompnames
