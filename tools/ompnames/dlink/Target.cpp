//===- Target.cpp - Devices, and which code suits which -------------------===//

#include "dlink/Target.h"
#include "CommandLine.h"
#include "dlink/Compat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::dlink {

/// Choosing among the targets is quadratic in their number.
static constexpr size_t MaxTargets = 256;

Target Target::make(StringRef Triple, StringRef Arch) {
  return {Triple.str(), Arch == "generic" ? "" : Arch.str()};
}

Target Target::parse(StringRef Text) {
  auto [Triple, Arch] = Text.split(':');
  return make(Triple, Arch);
}

std::string Target::str() const {
  return Arch.empty() ? Triple : Triple + ':' + Arch;
}

bool Target::isGpu() const {
  return hasPrefix(Triple, "nvptx") || hasPrefix(Triple, "amdgcn") ||
         hasPrefix(Triple, "spirv");
}

/// The processor and its features; nothing if the target is generic.
static SmallVector<StringRef, 3> demandsOf(const Target &Device) {
  SmallVector<StringRef, 3> Demands;
  SplitString(Device.Arch, Demands, ":");
  return Demands;
}

bool Target::fitsInto(const Target &Image) const {
  SmallVector<StringRef, 3> Met = demandsOf(Image);
  return Triple == Image.Triple &&
         all_of(demandsOf(*this),
                [&](StringRef Demand) { return is_contained(Met, Demand); });
}

std::string describe(const TargetSet &Targets) {
  std::vector<std::string> Names;
  for (const Target &Device : Targets)
    Names.push_back(Device.str());
  return Names.empty() ? "no target" : join(Names, ", ");
}

const Target *bestFit(const TargetSet &Offered, const Target &Image) {
  const Target *Best = nullptr;
  for (const Target &Candidate : Offered)
    if (Candidate.fitsInto(Image) && (!Best || Best->fitsInto(Candidate)))
      Best = &Candidate;
  return Best;
}

/// Whether a more specific candidate takes in members that \p Image would lack.
static bool isOutdone(const Target &Image, const TargetSet &Candidates,
                      const std::set<TargetSet> &Members) {
  return any_of(Candidates, [&](const Target &Other) {
    return Image.fitsInto(Other) && any_of(Members, [&](const TargetSet &Has) {
             return bestFit(Has, Other) && !bestFit(Has, Image);
           });
  });
}

Expected<TargetSet> chooseImages(ArrayRef<TargetSet> Members,
                                 const TargetSet &Requested) {
  std::set<TargetSet> Distinct(Members.begin(), Members.end());
  TargetSet Offered;
  for (const TargetSet &Has : Distinct)
    Offered.insert(Has.begin(), Has.end());
  if (Offered.size() + Requested.size() > MaxTargets)
    return makeError("more than " + Twine(MaxTargets) + " device targets");

  TargetSet Candidates = Requested.empty() ? Offered : TargetSet();
  for (const Target &Request : Requested) {
    TargetSet Matches;
    for (const Target &Offer : Offered) {
      if (Request.fitsInto(Offer))
        Matches.insert(Offer);
      else if (Offer.fitsInto(Request))
        Matches.insert(Request);
    }
    if (Matches.empty())
      return makeError("no input has device code for " + Request.str());
    Candidates.insert(Matches.begin(), Matches.end());
  }

  TargetSet Images;
  for (const Target &Image : Candidates)
    if (!isOutdone(Image, Candidates, Distinct))
      Images.insert(Image);
  return Images;
}

} // namespace ompnames::dlink
