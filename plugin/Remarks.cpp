//===- Remarks.cpp - What the option `remarks` prints ---------------------===//

#include "Remarks.h"
#include "ompnames/Hasher.h"
#include "llvm/ADT/StringExtras.h"

namespace ompnames {

using llvm::StringRef;

static std::string describeSalt(const Scheme &Names, const NameInputs &Inputs,
                                StringRef StrongUser) {
  const UnitId &Unit = Names.unit();
  if (!Names.isSalted(Inputs))
    return Inputs.Share == Sharing::Unique
               ? "no salt, as a program has one such parent"
               : "no salt, as other units may share it";
  switch (Unit.From) {
  case UnitId::Origin::Option:
    return "the unit-id '" + Unit.Text + "'";
  case UnitId::Origin::Symbol:
    return "this unit's symbol '" +
           (Names.isSaltedByUser(Inputs) && !StrongUser.empty()
                ? StrongUser.str()
                : Unit.Text) +
           "'";
  case UnitId::Origin::Source:
    return "the hash " + Unit.Text + " of this unit's source" +
           (Names.isSaltedByPath(Inputs) ? ", with its path" : "");
  }
  llvm_unreachable("unknown origin");
}

void remarkOnName(HostJob &Host, size_t SiteIndex, const KernelName &Name,
                  const Scheme &Names, StringRef StrongUser) {
  const Site &Region = Host.Sites[SiteIndex];
  const NameInputs &Inputs = Host.Inputs[SiteIndex];
  llvm::SmallVector<StringRef, 8> Captures;
  for (const Capture &Captured : Region.Captures)
    Captures.push_back(Captured.Name);
  std::string Hashed = "captures (" + llvm::join(Captures, ", ") + ")";
  if (Names.version() == 1)
    Hashed += ", ordinal " + std::to_string(Inputs.Ordinal);
  if (Names.hashesCode(Inputs))
    Hashed += ", code " + hexDigits(Inputs.Code.Hash);
  Host.Report.report(Severity::Remark, Region.Trace,
                     "this target region is named " + Name.str() +
                         ", from scheme " + llvm::Twine(Names.version()) +
                         ", parent '" + Region.Parent +
                         "', the includes and macros inside it, " + Hashed +
                         " and " + describeSalt(Names, Inputs, StrongUser));
}

void remarkOnPairing(DeviceJob &Device, const SourceTrace &Region,
                     const Pair *Found) {
  std::string Outcome = "has no partner on the host, and is left out";
  if (Found) {
    const Site &Host = Device.Host.Sites[Found->HostIndex];
    Outcome =
        "is paired with " +
        (Host.Name.empty() ? "one that the host never launches" : Host.Name) +
        " by " + Found->Reason.str();
  }
  Device.Report.report(Severity::Remark, Region,
                       "on the device, this target region " + Outcome);
}

} // namespace ompnames
