//===- Library.cpp - Make a static library for any linker -----------------===//

#include "dlink/Library.h"
#include "object/format/Isolation.h"
#include "ompnames/Compat.h"
#include "ompnames/Hash.h"
#include "toolchain/Scratch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace ompnames::dlink {

std::string identify(ArrayRef<Member> Members, const Driver &Compiler,
                     const Request &Wanted) {
  std::string Summary =
      Wanted.IsClosed ? OMPNAMES_VERSION " closed" : OMPNAMES_VERSION;
  for (const Member &Input : Members)
    if (Input.offloads())
      Summary += ' ' + std::to_string(hashBytes(Input.File.Bytes)) +
                 describe(Input.LinkedInto);
  // Folders differ between checkouts that should give the same bytes.
  for (const std::string &Arg : Compiler.ExtraArgs)
    if (!StringRef(Arg).contains('/'))
      Summary += ' ' + Arg;
  return hexDigits(hashBytes(Summary));
}

/// Whether one of \p Lines has \p Name as a word.
static bool complainsOf(ArrayRef<StringRef> Lines, StringRef Name) {
  auto IsPartOfName = [](char Byte) { return isAlnum(Byte) || Byte == '_'; };
  return any_of(Lines, [&](StringRef Line) {
    size_t At = Line.rfind(Name);
    return At != StringRef::npos && At && !IsPartOfName(Line[At - 1]) &&
           Line.substr(At + Name.size(), 1).take_while(IsPartOfName).empty();
  });
}

static std::string adviceFor(StringRef Name, const Contents &Inputs) {
  for (StringRef Start :
       {"__kmpc_", "llvm_gc", "__llvm_", "__asan_", "__ubsan_", "_FortranA"})
    if (hasPrefix(Name, Start))
      return "which is in a library of the compiler's; pass on the link's "
             "flags for that, such as --coverage or -L, with --clang-arg";
  if (std::string Closed = Inputs.Closed.lookup(Name); !Closed.empty())
    return "which " + Closed +
           " has, but without the code to join; make that library again from "
           "its objects, without --closed or `ld -r`";
  return "which no input defines for this device; give this dlink the object "
         "or the library that does, with it declared `declare target`";
}

/// Only the linker knows what the device's own libraries define.
static Error explainUndefined(StringRef Messages, const Contents &Inputs) {
  constexpr size_t MaxLines = 100;
  std::vector<StringRef> Lines;
  for (StringRef Line : split(Messages, '\n'))
    for (StringRef Word : {"undefined", "unresolved"})
      if (size_t At = Line.find_insensitive(Word);
          At != StringRef::npos && Lines.size() != MaxLines)
        Lines.push_back(Line.substr(At + Word.size()));

  DenseSet<StringRef> Settled = {"reference", "symbol", "to"};
  for (const Member &Input : Inputs.Members)
    for (auto [Name, Part] : Input.Share.Roles)
      if (isDefinition(Part))
        Settled.insert(Name);
  std::vector<const Member *> Needers;
  std::vector<std::string> Names;
  for (const Member &Input : Inputs.Members)
    for (StringRef Name : make_first_range(Input.Share.Roles))
      if (Settled.insert(Name).second) {
        Needers.push_back(&Input);
        Names.push_back(Name.str());
      }

  Error Failures = Error::success();
  std::vector<std::string> Readable = demangleAll(Names);
  for (const auto &[Needer, Name, Shown] : zip(Needers, Names, Readable))
    if (complainsOf(Lines, Name) || complainsOf(Lines, Shown))
      addError(Failures, Needer->File.Name + ": its device code needs '" +
                             Shown + "', " + adviceFor(Name, Inputs));
  return Failures;
}

Error runDeviceLink(Driver Compiler, const Twine &Purpose,
                    ArrayRef<std::string> Args, const Contents &Inputs) {
  std::string Messages;
  auto Relay = std::exchange(Compiler.OnMessages,
                             [&](StringRef Text) { Messages = Text.str(); });
  Error Failure = Compiler.run(Purpose, Args);
  if (Relay)
    Relay(Messages);
  if (Failure)
    return joinErrors(std::move(Failure), explainUndefined(Messages, Inputs));
  return Failure;
}

Error makeLibrary(const Request &Wanted, const ClangAbi *Abi,
                  function_ref<NewMembers(Contents &)> Link) {
  // The archive is renamed into place, which would replace a device or a pipe.
  if (sys::fs::exists(Wanted.Output) &&
      !sys::fs::is_regular_file(Wanted.Output))
    return makeError(Wanted.Output + ": is not a regular file");
  // As in `-o *.o`, where the archive's name is forgotten.
  if (auto Old = MemoryBuffer::getFile(Wanted.Output);
      Old && (*Old)->getBufferSize() &&
      identify_magic((*Old)->getBuffer()) != file_magic::archive)
    return makeError(Wanted.Output +
                     ": is not an archive, so it is not replaced");
  MemberReader Reader(Abi, Wanted.IsForced);
  std::vector<Member> Members, Dependencies;
  for (const std::string &Path : Wanted.Inputs)
    if (Error Failure = Reader.addFile(Path, Members))
      return Failure;
  for (const std::string &Path : Wanted.Dependencies)
    if (Error Failure = Reader.addDependency(Path, Dependencies))
      return Failure;

  Contents Inputs =
      join(Reader, std::move(Members), std::move(Dependencies), Wanted.Warn);
  NewMembers Output = Link(Inputs);
  if (!Output)
    return Output.takeError();
  if (Error Failure = checkHazards(Inputs.Members, Wanted))
    return Failure;
  return replaceFile(Wanted.Output, [&](raw_ostream &OS) {
    return writeArchive(OS, *Output);
  });
}

} // namespace ompnames::dlink
