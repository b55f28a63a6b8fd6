//===- Linker.cpp - The process that runs the device's LTO ----------------===//

#include "link/Linker.h"
#include "ompnames/Cache.h"
#include "ompnames/Error.h"
#include "ompnames/Hasher.h"
#include "ompnames/Relink.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace ompnames::relink {

using namespace llvm;

/// Clang 20 moved the LTO from the wrapper into the device's linker.
static constexpr bool IsWrapper = LLVM_VERSION_MAJOR < 20;

static ArrayRef<const char *> GivenArguments;

// The C library passes a constructor the arguments of the process.
__attribute__((constructor)) static void keepArguments(int Count,
                                                       const char **Words) {
  GivenArguments = {Words, size_t(Count)};
}

/// With each response file read.
static const Command &arguments() {
  static const Command All = [] {
    BumpPtrAllocator Memory;
    StringSaver Saver(Memory);
    SmallVector<const char *> Words(GivenArguments);
    cl::ExpandResponseFiles(Saver, cl::TokenizeGNUCommandLine, Words);
    return Command(Words.begin(), Words.end());
  }();
  return All;
}

/// The values of `-Name` or `--Name`, where \p Name ends before the value.
static Command valuesOf(StringRef Name) {
  Command Values;
  for (StringRef Word : arguments())
    if (StringRef Rest = Word.ltrim('-');
        Rest != Word && Rest.consume_front(Name))
      Values.push_back(Rest.str());
  return Values;
}

static bool hasFlag(StringRef Name) { return is_contained(valuesOf(Name), ""); }

static std::string ownProgram() {
  return sys::fs::getMainExecutable(arguments().front().c_str(), nullptr);
}

std::string findOtherOutput() {
  for (const char *Name :
       {"embed-bitcode", "clang-backend", "builtin-bitcode", "save-temps",
        "dry-run", "lto-emit-", "plugin-opt=emit-", "plugin-opt=save-temps",
        "lto-obj-path", "plugin-opt=dwo_dir", "lto-newpm-passes",
        "offload-opt=-passes"})
    if (!valuesOf(Name).empty())
      return std::string("--") + Name;
  return !IsWrapper && (hasFlag("r") || hasFlag("relocatable")) ? "-r" : "";
}

uint64_t hashLinker() {
  Hasher Key;
  Key.add(hashOfFileStatus(ownProgram()));
  // This plugin is among them, and so is any other.
  dl_iterate_phdr(
      [](dl_phdr_info *Library, size_t, void *Into) {
        static_cast<Hasher *>(Into)->add(hashOfFileStatus(Library->dlpi_name));
        return 0;
      },
      &Key);
  // Each linker has its own ways to pass an option on. So a word counts if any
  // piece of it names one of LLVM's, and so do the files that it names.
  const auto &Options = cl::getRegisteredOptions();
  bool TakesValue = false;
  for (StringRef Word : arguments()) {
    SmallVector<StringRef> Pieces;
    Word.split(Pieces, '=');
    bool IsOption = Word.starts_with("-") && !Word.starts_with("-L") &&
                    !Word.contains("load-pass-plugin=");
    auto Named = [&](StringRef Piece) -> const cl::Option * {
      return IsOption ? Options.lookup(Piece.ltrim('-')) : nullptr;
    };
    // The wrapper hands -plugin-opt to the host's linker.
    StringRef Name = Word.ltrim('-');
    if (TakesValue || any_of(Pieces, Named) ||
        (IsOption &&
         (Name.starts_with("lto-") || Name.starts_with("offload-opt") ||
          (!IsWrapper && Name.starts_with("plugin-opt")))))
      for (StringRef Piece : Pieces)
        Key.add(Piece, hashOfFileStatus(Piece));
    const cl::Option *Last = Named(Pieces.back());
    TakesValue = Word == "-mllvm" || Word == "--mllvm" ||
                 (Last && Last->getValueExpectedFlag() == cl::ValueRequired);
  }
  return Key.finish();
}

Command findPtxas(StringRef Processor, OptimizationLevel Level) {
  Command Folders;
  if (Command Given = valuesOf("cuda-path="); !Given.empty())
    Folders.push_back(Given.back() + "/bin");
  if (Command Given = valuesOf("ptxas-path="); !Given.empty())
    Folders.push_back(Given.back());
  if (IsWrapper)
    Folders.push_back(sys::path::parent_path(ownProgram()).str());
  ErrorOr<std::string> Ptxas = sys::findProgramByName(
      "ptxas", SmallVector<StringRef>(Folders.begin(), Folders.end()));
  if (!Ptxas)
    Ptxas = sys::findProgramByName("ptxas");
  // With Clang 19, these go to the driver that runs ptxas.
  if (!Ptxas || any_of(valuesOf("device-linker="), [](StringRef Word) {
        return Word.contains("ptxas") || Word.contains("cuda-") ||
               Word.starts_with("-g") || Word.starts_with("-O");
      }))
    return {};

  Command Words = {*Ptxas, "-m64", "-c", "-arch", Processor.str()};
  std::string Speed = "-O" + std::to_string(speedOf(Level));
  bool IsDebugged = hasFlag(IsWrapper ? "device-debug" : "g") ||
                    (!IsWrapper && hasFlag("debug"));
  if (!IsDebugged)
    Words.push_back(IsWrapper || !valuesOf("plugin-opt=O").empty() ? Speed
                                                                   : "-O3");
  else if (!IsWrapper)
    append_range(Words, Command{"-O0", "-g"});
  else if (Level == OptimizationLevel::O0)
    append_range(Words,
                 Command{"-g", "--dont-merge-basicblocks", "--return-at-end"});
  else
    append_range(Words, Command{Speed, "-lineinfo"});
  append_range(Words, valuesOf("ptxas-arg="));
  for (size_t At = 1; At != arguments().size(); ++At)
    if (arguments()[At - 1] == "-Xptxas")
      Words.push_back(arguments()[At]);
  return Words;
}

std::optional<std::string> runQuietly(StringRef Program, const Command &Words,
                                      const std::string &Log) {
  if (sys::ExecuteAndWait(Program,
                          SmallVector<StringRef>(Words.begin(), Words.end()),
                          std::nullopt, {std::nullopt, Log, Log}))
    return std::nullopt;
  auto Printed = MemoryBuffer::getFile(Log);
  return Printed ? (*Printed)->getBuffer().str() : "";
}

static std::string quoteAll(ArrayRef<std::string> Words) {
  std::string Text;
  raw_string_ostream Stream(Text);
  for (const std::string &Word : Words) {
    sys::printArg(Stream, Word, /*Quote=*/true);
    Stream << '\n';
  }
  return Text;
}

static void removeAllCode(Module &Whole) {
  Whole.dropAllReferences();
  for (GlobalValue &Global : make_early_inc_range(Whole.global_values())) {
    Global.removeDeadConstantUsers();
    Global.eraseFromParent();
  }
  for (NamedMDNode &List : make_early_inc_range(Whole.named_metadata()))
    if (&List != Whole.getModuleFlagsMetadata())
      List.eraseFromParent();
}

/// The wrapper's next step is the link for this target, which reads the
/// response file. A pipe gives its text once, so no later target gets the
/// parts. They come through a configuration file, as that puts them before the
/// libraries.
static Error offerToNextLink(ArrayRef<std::string> Objects,
                             const std::string &Folder, Module &Whole) {
  std::string Pipe = std::getenv(ScratchVariable) + std::string(PartsFile);
  std::string List = Folder + "/parts.cfg", Empty = Folder + "/empty";
  std::string NewPipe = Folder + "/pipe";
  if (!writeFile(List, quoteAll(Objects)) || !writeFile(Empty, "") ||
      mkfifo(NewPipe.c_str(), S_IRUSR | S_IWUSR) ||
      sys::fs::rename(NewPipe, Pipe))
    return makeError("the list of parts can't be written");
  std::thread([Pipe, Empty, Text = quoteAll("--config=" + List)] {
    raw_fd_ostream Reader(open(Pipe.c_str(), O_WRONLY | O_CLOEXEC),
                          /*shouldClose=*/true);
    (void)sys::fs::rename(Empty, Pipe);
    Reader << Text;
  }).detach();
  removeAllCode(Whole);
  return Error::success();
}

/// The linker has read its inputs by now and takes no more. So it runs again,
/// with the parts in place of the files of bitcode.
static Error linkAgain(ArrayRef<std::string> Objects,
                       const std::string &Folder) {
  Command Words;
  for (const std::string &Word : drop_begin(arguments())) {
    file_magic Kind = file_magic::unknown;
    if (!sys::fs::is_regular_file(Word) || identify_magic(Word, Kind) ||
        Kind != file_magic::bitcode) {
      Words.push_back(Word);
      continue;
    }
    auto File = MemoryBuffer::getFile(Word);
    std::optional<BitcodeLTOInfo> Info =
        File ? expectedToOptional(getBitcodeLTOInfo(**File)) : std::nullopt;
    if (!Info || Info->IsThinLTO)
      return makeError("some of its code is for ThinLTO");
    append_range(Words, std::exchange(Objects, {}));
  }
  append_range(Words, Objects);
  std::string List = Folder + "/command";
  // Without it, this plugin fails a link that still has bitcode.
  unsetenv(CacheVariable);
  std::optional<std::string> Printed =
      writeFile(List, quoteAll(Words))
          ? runQuietly(ownProgram(), {arguments().front(), "@" + List},
                       Folder + "/log")
          : std::nullopt;
  if (!Printed)
    return makeError("its parts don't link");
  errs() << *Printed;
  _exit(0);
}

Error linkInstead(ArrayRef<std::string> Objects, const std::string &Folder,
                  Module &Whole) {
  return IsWrapper ? offerToNextLink(Objects, Folder, Whole)
                   : linkAgain(Objects, Folder);
}

} // namespace ompnames::relink
