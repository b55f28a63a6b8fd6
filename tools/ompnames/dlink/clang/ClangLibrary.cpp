//===- ClangLibrary.cpp - A library of Clang's offloading objects ---------===//
//
// The members stay apart, so that a program takes only those that it uses. One
// more member has the images and registers them, and each offloading member
// refers to that one.
//
//===----------------------------------------------------------------------===//

#include "dlink/clang/Steps.h"
#include "verify/checks/Checks.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace ompnames::dlink {

/// Where several images suit a device, runtimes take the first or the last. So
/// the order is that of Clang's own link.
static std::vector<Target> inClangsOrder(const TargetSet &Images,
                                         ArrayRef<Member> Members,
                                         const ClangAbi &Abi) {
  if (Abi.SortsImages)
    return {Images.rbegin(), Images.rend()};
  std::vector<Target> Ordered;
  for (const Member &Input : Members)
    for (const DeviceImage &Piece : Input.code())
      for (const Target &Each : Images)
        if (Piece.Device.fitsInto(Each) && !is_contained(Ordered, Each))
          Ordered.push_back(Each);
  return Ordered;
}

static Error checkAlternatives(const HostFiles &Files, verify::Context &Audit) {
  StringMap<const HostFile *> Owners;
  for (const HostFile *File : Files) {
    StringSet<> Strong;
    for (const Symbol &Each : File->Symbols)
      if (Each.Link == Linkage::Strong)
        Strong.insert(Each.Name);
    for (const Item &Listed : Audit.itemsOf(*File)) {
      const HostFile *Owner =
          Owners.try_emplace(Listed.Host->Name, File).first->second;
      if (Listed.Host->Kind == EntryKind::Kernel && Owner != File &&
          Strong.contains(Listed.Parent))
        return makeError(Twine(File->Name) + ": defines '" + Listed.Parent +
                         "' as " + Owner->Name +
                         " does, and both name a kernel " + Listed.Host->Name +
                         ", so one would run the other's code; put them in "
                         "separate libraries");
    }
  }
  return Error::success();
}

/// An image keeps one kernel of each name. Fails if two members mean different
/// code by one name: they hold two definitions of a function for programs to
/// choose from, or stock Clang gave their static functions' regions one name.
static Error checkKernelNames(ArrayRef<Member> Members, const Request &Wanted) {
  HostFiles Files;
  for (const Member &Input : Members)
    if (!Input.LinkedInto.empty())
      Files.push_back(&Input.File);
  verify::Context Audit;
  if (Error Failure = checkAlternatives(Files, Audit))
    return Failure;

  // `ompnames verify` on the result would be too late: an image no longer shows
  // which member a kernel came from.
  verify::checkCollisions(Audit, Files, /*Order=*/nullptr);
  Error Failures = Error::success();
  for (const verify::Finding &Issue : Audit.Found) {
    std::string Text = Issue.File + ": " + Issue.Message + "; " + Issue.Remedy;
    if (Issue.Level == verify::Severity::Fault && !Wanted.IsForced)
      addError(Failures, Text + ", or give --force if they do mean the same");
    else if (Issue.Level != verify::Severity::Note)
      Wanted.Warn(Text);
  }
  return Failures;
}

/// All but its images.
static Registration describeLibrary(const Clang &Compiler,
                                    const Request &Wanted,
                                    const Contents &Inputs) {
  ArrayRef<Member> Members = Inputs.Members;
  Registration Library;
  Library.Names.Id = identify(Members, Compiler, Wanted);
  Library.Names.EntrySection =
      (Compiler.Abi.EntrySection + "_" + Library.Names.Id).str();
  Library.Guards = Inputs.Guards;
  for (const Member &Input : Members) {
    for (const Symbol &Needed : Input.File.Symbols)
      if (!Input.LinkedInto.empty() && isAnchor(Needed))
        Library.Anchors.insert(Needed.Name.str());
    // If two libraries hold one object, a program takes it from the first. The
    // second's other members would go on using their own image's variables.
    for (StringRef Name : Input.symbolsAs(Role::Owns))
      Library.Guards.insert((SymbolGuardPrefix + Name).str());
    if (!Wanted.IsClosed && !(Input.symbolsAs(Role::Owns).empty() &&
                              Input.symbolsAs(Role::SharesVariable).empty()))
      Library.Guards.insert(GuardPrefix.str() + Library.Names.Id);
    for (unsigned Section : Input.EntrySections)
      Library.EntryBytes += Input.File.Elf.sections()[Section].Contents.size();
  }
  if (Compiler.Abi.NeedsFixedTable)
    Library.Rows = makeFixedTable(Members);
  return Library;
}

static Error checkHost(StringRef RegistrationObject, ArrayRef<Member> Members,
                       const Clang &Compiler) {
  ReadGuard Guard(RegistrationObject.size());
  const HostFile &Any = find_if(Members, std::mem_fn(&Member::offloads))->File;
  if (ElfFile(RegistrationObject, Guard).machine() == Any.Elf.machine())
    return Error::success();
  return makeError(Any.Name + ": is not for " + Compiler.Triple +
                   "; name its host with --clang-arg=--target=TRIPLE");
}

static NewMembers makeMembers(const Clang &Compiler, const Request &Wanted,
                              Contents &Inputs) {
  std::vector<Member> &Members = Inputs.Members;
  Expected<TargetSet> Images =
      assignImages(Members, Wanted.Targets, Compiler.Abi, Wanted.Warn);
  if (!Images)
    return Images.takeError();
  if (Images->empty())
    return editMembers(Members, {}, {}, Wanted.IsClosed);
  if (Error Failure = checkKernelNames(Members, Wanted))
    return Failure;

  Registration Library = describeLibrary(Compiler, Wanted, Inputs);
  for (const Target &Device : inClangsOrder(*Images, Members, Compiler.Abi)) {
    Image &Linked = Library.Images.emplace_back();
    if (Error Failure =
            linkImage(Compiler, Device, Inputs, Wanted).moveInto(Linked))
      return Failure;
    if (Error Failure = checkPositions(Library.Rows, Linked, Compiler.Abi))
      return Failure;
  }
  Expected<std::string> Object = compileRegistration(Compiler, Library);
  if (Error Failure =
          Object ? checkHost(*Object, Members, Compiler) : Object.takeError())
    return Failure;
  NewMembers Output =
      editMembers(Members, Library.Rows, Library.Names, Wanted.IsClosed);
  if (Output)
    Output->push_back({Library.Names.registrationMember(), std::move(*Object)});
  return Output;
}

Error linkWithClang(const Clang &Compiler, const Request &Wanted) {
  return makeLibrary(Wanted, &Compiler.Abi, [&](Contents &Inputs) {
    NewMembers Output = makeMembers(Compiler, Wanted, Inputs);
    if (!Output)
      return Output;
    if (Error Failure = bindToLlvmRuntime(Compiler, *Output, Wanted.Warn))
      return NewMembers(std::move(Failure));
    return Output;
  });
}

} // namespace ompnames::dlink
