//===- Dlink.cpp - ompnames dlink: a static library for any linker --------===//
//
// A linker takes an archive member only if something refers to it, and only
// Clang's driver links device code. dlink links it beforehand, adds a member
// that registers the images, and makes every offloading member refer to that
// one. docs/static-libraries.md describes the result.
//
//===----------------------------------------------------------------------===//

#include "Subcommands.h"
#include "dlink/Clashes.h"
#include "dlink/Compat.h"
#include "dlink/Coverage.h"
#include "dlink/HostEdits.h"
#include "dlink/Registration.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace ompnames::dlink;

namespace ompnames {

namespace {

struct OutputMember {
  std::string Name;
  std::string Bytes;
};

/// Equal only for libraries whose members could stand in for each other.
LibraryNames nameLibrary(ArrayRef<Member> Members, unsigned ClangMajor,
                         ArrayRef<std::string> LinkArgs) {
  std::string Summary = OMPNAMES_VERSION;
  for (const Member &Input : Members)
    if (Input.offloads())
      Summary += ' ' + std::to_string(xxHash64(Input.File->getBuffer())) +
                 describe(Input.LinkedInto);
  // Folders differ between checkouts that should give the same bytes.
  for (const std::string &Arg : LinkArgs)
    if (!StringRef(Arg).contains('/'))
      Summary += ' ' + Arg;
  std::string Id;
  raw_string_ostream(Id) << format_hex_no_prefix(xxHash64(Summary), 16);
  return {Id, (entrySectionName(ClangMajor) + "_" + Id).str()};
}

Expected<Registration> linkDeviceCode(const Clang &Compiler,
                                      ArrayRef<Member> Members,
                                      const TargetSet &Images) {
  Registration Library;
  Library.Names = nameLibrary(Members, Compiler.Major, Compiler.ExtraArgs);
  Library.Anchors = collectAnchors(Members);
  for (const Member &Input : Members)
    for (unsigned Section : Input.EntrySections)
      Library.EntryBytes += Input.Object.sections()[Section].Contents.size();
  if (needsFixedTable(Compiler.Major))
    if (Error Failure = readFixedTable(Members).moveInto(Library.Rows))
      return Failure;

  for (const Target &Device : Images) {
    Expected<Image> Linked = linkImage(Compiler, Device, Members);
    if (!Linked)
      return Linked.takeError();
    if (Error Failure = checkPositions(Library.Rows, *Linked, Compiler.Major))
      return Failure;
    Library.Images.push_back(std::move(*Linked));
  }
  return Library;
}

Error checkHost(StringRef RegistrationObject, const Member &Any,
                const Clang &Compiler) {
  Expected<ElfObject> Object = ElfObject::parse(RegistrationObject);
  if (!Object)
    return Object.takeError();
  if (Object->machine() == Any.Object.machine())
    return Error::success();
  return makeError(Any.Origin + ": is not for " + Compiler.Triple +
                   "; name its host with --clang-arg=--target=TRIPLE");
}

Expected<std::vector<OutputMember>> makeLibrary(const Clang &Compiler,
                                                std::vector<Member> Members,
                                                const TargetSet &Requested) {
  Expected<TargetSet> Images = assignImages(Members, Requested, Compiler.Major);
  if (!Images)
    return Images.takeError();

  if (Error Failure = checkKernelNames(Members))
    return Failure;

  std::vector<OutputMember> Output(Members.size());
  if (!Images->empty()) {
    auto Library = linkDeviceCode(Compiler, Members, *Images);
    if (!Library)
      return Library.takeError();
    Expected<std::string> Object = compileRegistration(Compiler, *Library);
    if (!Object)
      return Object.takeError();
    if (Error Failure = checkHost(*Object, Members.front(), Compiler))
      return Failure;
    if (Error Failure = editMembers(Members, Library->Rows, Library->Names))
      return Failure;
    Output.push_back({Library->Names.registrationMember(), std::move(*Object)});
  }
  for (size_t Index = 0; Index != Members.size(); ++Index) {
    Member Input = std::move(Members[Index]);
    Output[Index] = {Input.Name, Input.offloads()
                                     ? Input.Object.write()
                                     : Input.File->getBuffer().str()};
  }
  return Output;
}

Error writeLibrary(const std::string &Path, ArrayRef<OutputMember> Output) {
  std::vector<NewArchiveMember> Members;
  for (const OutputMember &Each : Output)
    Members.emplace_back(MemoryBufferRef(Each.Bytes, Each.Name));
  if (Error Failure = writeIndexedArchive(Path, Members))
    return makeError(Path + ": " + toString(std::move(Failure)));
  return Error::success();
}

Error deviceLink(const Clang &Compiler, ArrayRef<std::string> Inputs,
                 const TargetSet &Requested, const std::string &Path) {
  if (Path.empty() || Inputs.empty())
    return makeError("dlink needs -o ARCHIVE and at least one input");
  // The archive is renamed into place, which would replace a device or a pipe.
  if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))
    return makeError(Path + ": is not a regular file");
  auto Members = readMembers(Inputs, Compiler.Major);
  if (!Members)
    return Members.takeError();
  auto Output = makeLibrary(Compiler, std::move(*Members), Requested);
  if (!Output)
    return Output.takeError();
  return writeLibrary(Path, *Output);
}

Error printLinkFlags(const Clang &Compiler) {
  Expected<std::string> Runtime = Compiler.findRuntime();
  if (!Runtime)
    return Runtime.takeError();
  outs() << joinForShell(runtimeLinkFlags(*Runtime)) << '\n';
  return Error::success();
}

} // namespace

int runDlink(Arguments Args) {
  cl::OptionCategory Category("Options");
  cl::list<std::string> Inputs(cl::Positional, cl::desc("INPUT..."),
                               cl::cat(Category));
  cl::opt<std::string> Output("o", cl::desc("The archive to write"),
                              cl::value_desc("ARCHIVE"), cl::cat(Category));
  cl::opt<std::string> ClangName(
      "clang", cl::desc("The Clang that compiled the inputs (default: clang)"),
      cl::value_desc("PROGRAM"), cl::init("clang"), cl::cat(Category));
  cl::list<std::string> Targets(
      "target",
      cl::desc("Link an image for this device; repeatable (default: every "
               "target in the inputs)"),
      cl::value_desc("TRIPLE[:ARCH]"), cl::cat(Category));
  cl::list<std::string> ClangArgs(
      "clang-arg",
      cl::desc("Pass ARG to Clang, such as -LFOLDER or --cuda-path=FOLDER; "
               "repeatable"),
      cl::value_desc("ARG"), cl::cat(Category));
  cl::opt<bool> PrintLinkFlags(
      "print-link-flags",
      cl::desc("Print what a link needs after the archive, and exit"),
      cl::cat(Category));
  cl::opt<bool> Verbose("v", cl::desc("Print the commands run"),
                        cl::cat(Category));
  if (!parseArguments(
          Args, Category,
          "Device-links objects and archives into a static library that any "
          "compiler can link.\n",
          "  ompnames dlink --clang clang-19 -o libsolver.a grid.o step.o\n"
          "  gcc main.c libsolver.a $(ompnames dlink --clang clang-19 "
          "--print-link-flags)\n"
          "  ompnames dlink --target nvptx64-nvidia-cuda:sm_80 -o libsm80.a "
          "libfat.a\n"))
    return BadInput;

  Expected<Clang> Compiler = Clang::find(ClangName, ClangArgs);
  if (!Compiler)
    return reportError(Compiler.takeError());
  Compiler->PrintCommands = Verbose;
  TargetSet Requested;
  for (const std::string &Text : Targets)
    Requested.insert(Target::parse(Text));

  if (Error Failure = PrintLinkFlags
                          ? printLinkFlags(*Compiler)
                          : deviceLink(*Compiler, Inputs, Requested, Output))
    return reportError(std::move(Failure));
  return Success;
}

} // namespace ompnames
