//===- Copies.cpp - Compare the copies of a kernel that share a name ------===//

#include "verify/Copies.h"
#include "ompnames/ClangNames.h"

using namespace llvm;

namespace ompnames::verify {

/// Code for one processor goes into one image, as does all code for a CPU.
static std::string imageOf(const Copy &Version) {
  if (!Version.Image)
    return "";
  const Target &Device = Version.Image->Device;
  return (Device.machine() + (Device.isGpu() ? Device.processor() : "")).str();
}

void addDeviceCopies(Context &Audit, const Item &Kernel, Copies &Into) {
  // With optimisation, the host's version is inlined into its parent.
  bool IsUnoptimised =
      Audit.definitions(*Kernel.File, Kernel.Host->Name).size() >=
      Kernel.Repeats;
  std::map<std::string, size_t> Units;
  for (const DeviceImage &Image : Kernel.File->imagesAt(Kernel.Images))
    Into.push_back({&Kernel,
                    &Image,
                    {Image.Bytes, Kernel.Host->Name},
                    Units[Image.target()]++,
                    IsUnoptimised});
}

void addHostCopies(Context &Audit, const Item &Kernel, Copies &Into) {
  for (StringRef Suffix : {StringRef(), StringRef(OutlinedSuffix)}) {
    ArrayRef<const Symbol *> Versions =
        Audit.definitions(*Kernel.File, (Kernel.Host->Name + Suffix).str());
    if (Versions.size() < 2)
      continue;
    for (const Symbol *const &Version : Versions)
      Into.push_back({&Kernel,
                      nullptr,
                      {Kernel.File->Bytes, Version->Name, Version->Address},
                      size_t(&Version - Versions.data())});
    return;
  }
}

/// The variable that the kernel uses, and that each unit or library has its own
/// of, to which the most is done.
static std::optional<VariableUse> privateStateOf(Context &Audit,
                                                 const Copy &Version) {
  const HostFile &File = Version.file();
  std::optional<VariableUse> Worst;
  for (const VariableUse &Use : Version.Code.Result->Variables) {
    // The compiler's own variables have no twin on the host, and odd names.
    Linkage Twin = Audit.linkageOf(File, Use.Name);
    bool IsOwn = File.IsLinked && Version.Image
                     ? !File.Dynamic.Exports.count(Use.Name) &&
                           !hasPrefix(Use.Name, "__")
                     : Twin == Linkage::Local || (Twin == Linkage::Undefined &&
                                                  hasPrefix(Use.Name, "_Z"));
    if ((!IsOwn || hasPrefix(Use.Name, ".")) &&
        !hasPrefix(Use.Name, ".compoundliteral"))
      continue;
    if (!Worst || Use.Most > Worst->Most)
      Worst = Use;
  }
  return Worst;
}

/// Equal for copies whose code can be expected to be equal.
static uint64_t buildOf(const Copy &Version) {
  const std::set<unsigned> &Majors = Version.file().ClangMajors;
  return Version.Code.Result
             ? hash_combine(Version.Code.Result->Build, Version.IsUnoptimised,
                            Majors.empty() ? 0 : *Majors.begin(),
                            Version.Image ? Version.Image->Device.Arch +
                                                char(Version.Image->Format)
                                          : "")
             : hash_code(0);
}

static Clash compare(Context &Audit, const Copy &Earlier, const Copy &Later) {
  const std::optional<Fingerprint> &Left = Earlier.Code.Result,
                                   &Right = Later.Code.Result;
  if (!Left || !Right)
    return {Difference::Unreadable, &Earlier, &Later};
  bool IsEqual = Left->Hash == Right->Hash;
  if (buildOf(Earlier) == buildOf(Later) &&
      Left->Operations != Right->Operations &&
      (Left->Flow == Right->Flow || (Later.IsUnoptimised && Right->IsComplete)))
    return {Difference::InCode, &Earlier, &Later};

  std::optional<VariableUse> One = privateStateOf(Audit, Earlier),
                             Other = privateStateOf(Audit, Later);
  // A linked file's hidden symbols are local too, but it has one of each.
  if (Other && !Later.Image &&
      Audit.definitions(Later.file(), Other->Name).size() < 2)
    Other.reset();
  if (Access Most =
          One && Other ? std::max(One->Most, Other->Most) : Access::Read;
      Most != Access::Read)
    return {Most == Access::Written ? Difference::InState
                                    : Difference::MaybeInState,
            &Earlier, &Later, Other->Name};
  return {IsEqual && Right->IsComplete ? Difference::None
                                       : Difference::Unexplained,
          &Earlier, &Later};
}

/// Each copy is compared with the first of its build, or else with the very
/// first, which keeps the cost linear.
static void compareGroup(Context &Audit, const Copies &Group,
                         std::vector<Clash> &Into) {
  std::map<std::string, MapVector<uint64_t, const Copy *>> Models;
  MapVector<std::pair<const Item *, size_t>, std::pair<Clash, bool>> Worst;
  for (const Copy &Version : Group) {
    MapVector<uint64_t, const Copy *> &Builds = Models[imageOf(Version)];
    // The two highest numbers are not keys.
    auto [Slot, IsNew] = Builds.insert({buildOf(Version) >> 1, &Version});
    const Copy &Model = *(IsNew ? Builds.front().second : Slot->second);
    if (Model.Listed == Version.Listed && Model.Unit == Version.Unit)
      continue;
    Clash Conflict = compare(Audit, Model, Version);
    auto &[Kept, HasEqual] =
        Worst.insert({{Version.Listed, Version.Unit}, {Conflict, false}})
            .first->second;
    HasEqual |= Conflict.Kind == Difference::None;
    if (Conflict.Kind > Kept.Kind)
      Kept = Conflict;
  }
  // One image that can be compared settles it for those that can't.
  for (const auto &[Found, HasEqual] : make_second_range(Worst))
    if (Found.Kind > (HasEqual ? Difference::Unexplained : Difference::None))
      Into.push_back(Found);
}

std::vector<Clash> compareCopies(Context &Audit,
                                 MutableArrayRef<Copies> Groups) {
  std::vector<CodeRequest *> Requests;
  for (Copies &Group : Groups)
    for (Copy &Each : Group)
      Requests.push_back(&Each.Code);
  takeFingerprints(Requests);

  std::vector<Clash> Clashes;
  for (const Copies &Group : Groups)
    compareGroup(Audit, Group, Clashes);
  SmallVector<StringRef> Parents;
  for (const Clash &Each : Clashes)
    Parents.emplace_back(Each.Later->Listed->Parent);
  Audit.learnManglings(Parents);
  return Clashes;
}

bool hasOneDefinition(Context &Audit, const Item &Kernel) {
  if (const DeviceUses &Facts = Audit.usesOf(*Kernel.File);
      Facts.describes(Kernel.Host->Name))
    return Facts.has(Kernel.Host->Name, CodeSymbol::HasSharedParent);
  Linkage Link = Audit.linkageOf(*Kernel.File, Kernel.Parent);
  if (Link != Linkage::Undefined && !Kernel.File->IsLinked)
    return Link == Linkage::Shared;
  // A C function that was inlined away is as good as static.
  return hasPrefix(Kernel.Parent, "_Z") && Link != Linkage::Strong &&
         !Audit.hasInternalMangling(Kernel.Parent);
}

static std::string describeDifference(const Clash &Conflict) {
  std::string Where = Conflict.Later->Image
                          ? " for " + Conflict.Later->Image->target()
                          : " on the host";
  switch (Conflict.Kind) {
  case Difference::InCode:
    return "with different code" + Where;
  case Difference::InState:
  case Difference::MaybeInState:
    return "and each uses its own variable " + Conflict.Variable +
           (Conflict.Kind == Difference::InState ? ""
                                                 : ", which may be written");
  case Difference::Unexplained:
    return Conflict.Later->Code.Result->IsComplete
               ? "with other code" + Where +
                     ", which other flags would explain as well as another "
                     "region would"
               : "and linked code can't show that they are the same";
  default:
    return "and their code" + Where + " can't be compared";
  }
}

/// Whether the link replaces this unit's parent, and all that launches it.
static bool isReplacedWhole(Context &Audit, const Copy &Each) {
  return !Each.file().IsLinked && Each.IsUnoptimised &&
         Audit.linkageOf(Each.file(), Each.Listed->Parent) == Linkage::Shared;
}

/// The first row that fits decides. A difference is proven if it is in the
/// code, or in a variable that is written.
///
///   Parent  Difference  And                                Finding
///   inline  unproven    equal hashes, or replaced whole    none
///   inline  unproven                                       a gap
///   inline  proven      one copy of the parent is left     a note
///   any     proven      both are in use                    name-collision
///   any     any                                            possible-collision
void reportClash(Context &Audit, const Clash &Conflict, StringRef Consequence,
                 Weight Doubt, bool IsInUse) {
  const Item &Kernel = *Conflict.Later->Listed;
  const HostFile &Other = Conflict.Earlier->file();
  std::string Message = (&Other == Kernel.File ? " comes from two of its units"
                                               : " is also in " + Other.Name) +
                        ", " + describeDifference(Conflict) + "; " +
                        Consequence.str();
  std::string Remedy =
      remedyFor(Kernel, "compile both with the ompnames plugin",
                Kernel.Named == Namer::Plugin
                    ? "give each unit its own unit-id"
                    : "give the two procedures different names")
          .str();
  bool IsProven = Conflict.Kind >= Difference::InState;
  bool IsInline = hasOneDefinition(Audit, Kernel) &&
                  hasOneDefinition(Audit, *Conflict.Earlier->Listed);
  bool IsReplaced = isReplacedWhole(Audit, *Conflict.Later);
  bool SeemsEqual =
      Conflict.Kind == Difference::Unexplained &&
      Conflict.Earlier->Code.Result->Hash == Conflict.Later->Code.Result->Hash;

  if (IsInline && !IsProven &&
      (SeemsEqual || IsReplaced || !Audit.isFirst(*Kernel.File, "inline code")))
    return;
  if (IsInline && !IsProven)
    return Audit.report(
        Kernel, unchecked("whether the copies of inline functions agree"),
        Id::InlineCodeDiffers, Message,
        "none unless a macro changes this inline function or "
        "template; the ompnames plugin rules that out");
  if (IsInline &&
      (IsReplaced || Kernel.File->Dynamic.Bound.count(Kernel.Parent)))
    return Audit.report(Kernel, Severity::Note, Id::InlineCodeDiffers,
                        Message + ", and one copy of its inline parent",
                        "if a macro changes the region, make the parent static "
                        "and use the ompnames plugin");
  if (IsProven && IsInUse)
    return Audit.report(Kernel, Severity::Fault, Id::NameCollision,
                        Message + ", and both regions will run it", Remedy);
  if (Conflict.Kind == Difference::Unreadable)
    Remedy += "; for bitcode, use an ompnames built with an LLVM as new as the "
              "compiler";
  else if (Conflict.Kind == Difference::Unexplained && !Kernel.File->IsLinked)
    Remedy += ", or with the same flags and -O0 to compare them";
  Audit.report(Kernel, Doubt, Id::PossibleCollision, Message, Remedy);
}

} // namespace ompnames::verify
