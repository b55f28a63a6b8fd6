//===- Clashes.cpp - One kernel name for two members' code ----------------===//

#include "dlink/clang/Clashes.h"
#include "verify/checks/Checks.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace ompnames::dlink {

static Error checkAlternatives(const HostFiles &Files, verify::Context &Audit) {
  StringMap<const HostFile *> Owners;
  for (const HostFile *File : Files) {
    StringSet<> Strong;
    for (const Symbol &Each : File->Symbols)
      if (Each.Link == Linkage::Strong)
        Strong.insert(Each.Name);
    for (const Item &Each : Audit.itemsOf(*File)) {
      const HostFile *Owner =
          Owners.try_emplace(Each.Host->Name, File).first->second;
      if (Each.Host->Kind == EntryKind::Kernel && Owner != File &&
          Strong.contains(Each.Parent))
        return makeError(Twine(File->Name) + ": defines '" + Each.Parent +
                         "' as " + Owner->Name +
                         " does, and both name a kernel " + Each.Host->Name +
                         ", so one would run the other's code; put them in "
                         "separate libraries");
    }
  }
  return Error::success();
}

Error checkKernelNames(ArrayRef<Member> Members, bool IsForced,
                       WarningHandler Warn) {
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
  for (const verify::Finding &Each : Audit.Found) {
    std::string Text = Each.File + ": " + Each.Message + "; " + Each.Remedy;
    if (Each.Level == verify::Severity::Fault && !IsForced)
      Failures = joinErrors(
          std::move(Failures),
          makeError(Text + ", or give --force if they do mean the same"));
    else if (Each.Level != verify::Severity::Note)
      Warn(Text);
  }
  return Failures;
}

} // namespace ompnames::dlink
