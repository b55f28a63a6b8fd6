//===- LayoutReporter.cpp - Report data that a kernel would misread -------===//

#include "layouts/LayoutReporter.h"
#include "layouts/Captures.h"
#include "clang/AST/Attr.h"

namespace ompnames {

using namespace clang;

static std::string bytes(uint64_t Count) {
  return std::to_string(Count) + (Count == 1 ? " byte" : " bytes");
}

static std::string describeShape(const Layouts &Side, unsigned Index) {
  std::string Text;
  const Shape *Next = &Side.Shapes[Index];
  for (; Next->Is == Shape::Pointer || Next->Is == Shape::Array;
       Next = &Side.Shapes[Next->Element]) {
    uint64_t Step = Side.Shapes[Next->Element].Size;
    if (Next->Is == Shape::Pointer)
      Text += "a pointer to ";
    else if (Next->Size && Step)
      Text += "an array of " + std::to_string(Next->Size / Step) + " of ";
    else
      Text += "an array of ";
  }
  Text += "'" + Next->Name + "'";
  return Next->Size ? Text + " (" + bytes(Next->Size) + ")" : Text;
}

static std::string describeMember(const Layouts &Side, const Shape &Record,
                                  const Member *Part) {
  if (!Part)
    return "missing";
  std::string Type = describeShape(Side, Part->Shape);
  if (Record.Is == Shape::Function)
    return Type;
  if (Part->BitWidth)
    return std::to_string(Part->BitWidth) + " bits of " + Type + " at bit " +
           std::to_string(Part->BitOffset);
  return Type + " at offset " + std::to_string(Part->BitOffset / 8);
}

static std::string onEachSide(const std::string &Host,
                              const std::string &Device) {
  return Host + " on the host and " + Device + " on the device";
}

/// A clause. \p Root is the name of the variable at which the check began.
static std::string describeDifference(const LayoutDifference &Found,
                                      StringRef Root, const Layouts &Host,
                                      const Layouts &Device) {
  const Shape &OnHost = Host.Shapes[Found.Where.first];
  const Shape &OnDevice = Device.Shapes[Found.Where.second];
  const Member *Part = Found.OnDevice ? Found.OnDevice : Found.OnHost;
  std::string Type =
      "'" + OnDevice.Name + "', reached through '" + Root.str() + "',";
  std::string Members =
      onEachSide(describeMember(Host, OnHost, Found.OnHost),
                 describeMember(Device, OnDevice, Found.OnDevice));
  if (Found.Is == LayoutDifference::RecordSize)
    return Type + " takes " +
           onEachSide(bytes(OnHost.Size), bytes(OnDevice.Size)) +
           (Part ? ": its member '" + Part->Name + "' is " + Members : "");
  if (!Part)
    return "'" + Root.str() + "' is " +
           onEachSide(describeShape(Host, Found.Where.first),
                      describeShape(Device, Found.Where.second));
  if (OnDevice.Is == Shape::Function)
    return "the " + Part->Name + " of '" + Root.str() + "' is " + Members;
  return "the member '" + Part->Name + "' of " + Type + " is " + Members;
}

using NamedPlace = std::pair<SourcePoint, std::string>;

/// One note for each side, or one for both if they read the same line.
static void noteDeclarations(Diagnostics &Report, const NamedPlace &Host,
                             const NamedPlace &Device) {
  auto Note = [&](const char *Who, const NamedPlace &Declared) {
    if (const auto &[At, Name] = Declared; At.Line)
      Report.note(At, Who + (" '" + Name + "' here"));
  };
  if (Host.first.File == Device.first.File &&
      Host.first.Line == Device.first.Line && Host.second == Device.second)
    return Note("both sides declare", Device);
  Note("the host declares", Host);
  Note("the device declares", Device);
}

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
  if (!warnAt(Device.Report, At, LayoutWarning,
              describeDifference(Found, Root, Device.Host.Types, Shapes.Types) +
                  ", so the device would misread it; give it one layout on "
                  "both sides"))
    return false;
  const Shape &OnHost = Device.Host.Types.Shapes[Found.Where.first];
  const Shape &OnDevice = Shapes.Types.Shapes[Found.Where.second];
  auto PlaceOf = [](const Shape &Record, const Member *Own) {
    return Own ? NamedPlace(Own->At, Own->Name)
               : NamedPlace(Record.At, Record.Name);
  };
  if (Found.Is == LayoutDifference::RecordSize || Found.OnHost ||
      Found.OnDevice)
    noteDeclarations(Device.Report, PlaceOf(OnHost, Found.OnHost),
                     PlaceOf(OnDevice, Found.OnDevice));
  if (auto [One, Other] = Found.Aligned; Other)
    Device.Report.note(
        Other->At,
        "the cause is that '" + Other->Name + "' has an alignment of " +
            onEachSide(bytes(One->Alignment), bytes(Other->Alignment)) +
            "; a flag that only one side gets, such as -mavx2, can do that");
  SourceLocation Use;
  if (Found.Is != LayoutDifference::RecordSize && Found.OnDevice)
    Use = Used.FirstUse.lookup(Found.OnDevice->Handle);
  if (Use.isInvalid())
    Use = Used.FirstUse.lookup(OnDevice.Handle);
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
    noteDeclarations(Device.Report, {Declared.Trace.Site, Name},
                     {Shapes.View.pointAt(Global.getLocation()), Name});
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
