//===- LayoutReporter.cpp - Report data that a kernel would misread -------===//

#include "layouts/LayoutReporter.h"
#include "layouts/Captures.h"
#include "layouts/LayoutWording.h"
#include "clang/AST/Attr.h"

namespace ompnames {

using namespace clang;

/// The device's copy of a constant has its own value, in its own layout.
static bool isSharedWithHost(const DeclaratorDecl &Global, const Site &Host) {
  const auto *Variable = dyn_cast<VarDecl>(Global.getMostRecentDecl());
  if (!Variable)
    return !Host.Name.empty();
  return !isCompileTimeConstant(*Variable) ||
         OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(Variable) ==
             OMPDeclareTargetDeclAttr::MT_Link;
}

LayoutReporter::LayoutReporter(DeviceJob &Device, RegionGuard &Sides,
                               UseFinder &Finder, const PairedGlobals &Globals,
                               ArrayRef<const Uses *> AllCode)
    : Device(Device), Finder(Finder), Sides(Sides),
      CastTargetsOnHost(Device.Host.Types.CastTargets.begin(),
                        Device.Host.Types.CastTargets.end()),
      AllCode(AllCode) {
  for (const Uses *Each : AllCode)
    for (const auto &[From, To] : Each->Casts)
      MayBeBehindCast |= Check.mayDiffer(castTarget(To));
  for (const auto &[Global, Index] : Globals) {
    const Site &Host = Device.Host.Sites[Index];
    ShapePair Pair = {Host.Shape, Shapes.ofGlobal(*Global)};
    const auto *Variable = dyn_cast<VarDecl>(Global);
    if (matters(Pair, /*NeedsSize=*/true) && isSharedWithHost(*Global, Host) &&
        (!Variable || OfAllCode->Variables.contains(Variable)))
      Suspects.insert({Global, {&Host, Pair}});
  }
}

ShapePair LayoutReporter::castTarget(QualType Type) {
  // Shape 0, for a type that the host doesn't cast to, agrees with anything.
  return {CastTargetsOnHost[Shapes.keyOfCastTarget(Type)], Shapes.of(Type)};
}

bool LayoutReporter::matters(ShapePair Root, bool NeedsSize) {
  if (!MayBeBehindCast && !Check.mayDiffer(Root))
    return false;
  if (!OfAllCode)
    OfAllCode = dependenceOf(AllCode);
  auto [Known, IsNew] = Matters[NeedsSize].try_emplace(Root);
  if (IsNew)
    Known->second = Check.find(Root, OfAllCode->On, NeedsSize).has_value();
  return Known->second;
}

LayoutReporter::Dependence
LayoutReporter::dependenceOf(ArrayRef<const Uses *> Code) {
  Dependence Used;
  auto Add = [&](auto &Handles, const auto &Listed) {
    for (const auto &[Handle, At] : Listed) {
      Handles.insert(Handle);
      Used.FirstUse.try_emplace(Handle, At);
    }
  };
  for (const Uses *Piece : Code) {
    Add(Used.On.Members, Piece->Members);
    Add(Used.On.Sizes, Piece->Sizes);
    Add(Used.On.Wholes, Piece->Wholes);
    Add(Used.Variables, Piece->Variables);
    for (const auto &[From, To] : Piece->Casts)
      Used.On.Casts[From].push_back(castTarget(To));
  }
  return Used;
}

bool LayoutReporter::report(const Site &At, StringRef Root,
                            const LayoutDifference &Found,
                            const Dependence &Used) {
  Wording Words = describe(Found, Root, Device.Host.Types, Shapes.Types);
  if (!warnAt(Device.Report, At, LayoutWarning,
              Words.Claim + ", so the device would misread it; give it "
                            "one layout on both sides"))
    return false;
  for (const auto &[Place, Text] : Words.Notes)
    Device.Report.note(Place, Text);
  SourceLocation Use;
  if (Found.Is != LayoutDifference::RecordSize && Found.OnDevice)
    Use = Used.FirstUse.lookup(Found.OnDevice->Handle);
  if (Use.isInvalid())
    Use = Used.FirstUse.lookup(Shapes.Types.Shapes[Found.Where.second].Handle);
  if (Use.isValid())
    Device.Report.note(Shapes.View.pointAt(Use),
                       "the device depends on it here");
  return true;
}

bool LayoutReporter::checkGlobal(const DeclaratorDecl &Global,
                                 const Dependence &Used, const Site *Region) {
  auto Entry = Suspects.find(&Global);
  if (Entry == Suspects.end() || !Entry->second.Host)
    return false;
  // The runtime copies a variable by the host's size.
  auto Found = Check.find(Entry->second.Shapes, Used.On, /*NeedsSize=*/true);
  if (!Found)
    return false;
  // Another region may not allow it.
  if (Region && Region->Allowed & LayoutWarning)
    return Entry->second.IsAllowed = true;
  const Site &Declared = *std::exchange(Entry->second.Host, nullptr);
  std::string Name = Global.getNameAsString();
  if (report(Region ? *Region : Declared, Name, *Found, Used))
    for (const auto &[Place, Text] :
         noteDeclarations(Declared.Trace.Site, Name,
                          Shapes.View.pointAt(Global.getLocation()), Name))
      Device.Report.note(Place, Text);
  return true;
}

void LayoutReporter::checkRegion(const Site &Host,
                                 const OMPExecutableDirective &Directive,
                                 const Uses &InRegion) {
  std::vector<Capture> Captures = capturesOf(Shapes, Directive);
  std::vector<std::pair<const Capture &, const Capture &>> Arguments;
  ArgumentOrder Order = Sides.match(Host, Captures);
  for (auto [OnHost, OnDevice] : llvm::zip(Order, Captures))
    if (OnHost)
      Arguments.emplace_back(Host.Captures[*OnHost], OnDevice);
  bool MayDiffer = !Suspects.empty();
  for (auto [OnHost, OnDevice] : Arguments)
    MayDiffer |= matters({OnHost.Shape, OnDevice.Shape}, /*NeedsSize=*/false);
  if (!MayDiffer)
    return;

  Dependence Used = dependenceOf(Finder.reachedFrom(&InRegion));
  bool IsAllowed = Host.Allowed & LayoutWarning;
  for (auto [OnHost, OnDevice] : Arguments)
    if (auto Found = Check.find({OnHost.Shape, OnDevice.Shape}, Used.On)) {
      if (report(Host, OnDevice.Name, *Found, Used) && !Found->OnDevice &&
          !Found->OnHost)
        Sides.noteCaptures(OnHost, OnDevice);
      if (!IsAllowed)
        return;
    }
  for (const VarDecl *Variable : Used.Variables)
    if (checkGlobal(*Variable, Used, &Host) && !IsAllowed)
      return;
}

void LayoutReporter::checkGlobals() {
  for (const auto &[Global, Entry] : Suspects)
    if (!Entry.IsAllowed)
      checkGlobal(*Global, *OfAllCode, nullptr);
  if (Shapes.TooDeep && !(Device.Settings.Allowed & LayoutWarning))
    Device.Report.noteAlone(
        Shapes.View.pointAt(Shapes.TooDeep->getLocation()),
        "records are nested more than " + Twine(MaxRecordDepth) +
            " deep in this one, so its layout is not checked");
}

} // namespace ompnames
