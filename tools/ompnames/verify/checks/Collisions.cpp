//===- Collisions.cpp - One name for different device code ----------------===//
//
// Kernels and region IDs are weak symbols, so a link keeps one for each name,
// and the loader binds each library's ID to the first. Objects have every copy.
// A linked file has one on the device, but an entry for each unit, and perhaps
// the host's versions.
//
//===----------------------------------------------------------------------===//

#include "ompnames/ClangNames.h"
#include "verify/Copies.h"
#include "verify/checks/Checks.h"

using namespace llvm;

namespace ompnames::verify {

static constexpr StringLiteral LinkKeepsOne = "the link keeps one kernel";
/// A program is sound unless it is shown not to be, so its doubts are notes.
static constexpr StringLiteral SameGap =
    "whether regions that share a name are the same";

/// The plugin gives two units one name only if they may share the kernel.
static bool isSharedByDesign(Context &Audit, const Item &One,
                             const Item &Other) {
  if (!One.Origins.empty() && !Other.Origins.empty())
    return One.Origins.front().Unit->Unit != Other.Origins.back().Unit->Unit ||
           hasOneDefinition(Audit, One);
  return One.Named == Namer::Unsure && !One.File->IsLinked &&
         One.File->Elf.isObject();
}

/// Whether a strong symbol in both keeps them out of one link.
static bool excludeEachOther(Context &Audit, const HostFile &Left,
                             const HostFile &Right) {
  return &Left != &Right && any_of(Right.Symbols, [&](const Symbol &Each) {
    return Each.Link == Linkage::Strong &&
           Audit.linkageOf(Left, Each.Name) == Linkage::Strong;
  });
}

/// A static `link` variable's pointer is weak, and named after the inode.
static void checkLinkPointer(Context &Audit, ArrayRef<const Item *> Pointers) {
  const HostFile &First = *Pointers.front()->File;
  StringRef Name = Pointers.front()->Host->Name;
  StringRef Variable =
      Name.drop_back(ReferencePointerSuffix.size()).rsplit('_').first;
  for (const Item *Pointer : Pointers.drop_front())
    if (Audit.linkageOf(First, Variable) == Linkage::Local &&
        Audit.linkageOf(*Pointer->File, Variable) == Linkage::Local &&
        !excludeEachOther(Audit, First, *Pointer->File))
      Audit.report(
          *Pointer, Severity::Fault, Id::NameCollision,
          " is also in " + First.Name + ", for another static variable " +
              Variable +
              "; the link keeps one pointer, so both units will use one",
          "compile both with the ompnames plugin");
}

/// The kernel of `forall(lambda)` goes with the function that has the lambda,
/// whose name it holds, as far as the first substitution.
static bool mayBelongToWeakFunction(const Item &Kernel, const HostFile &Unit) {
  StringRef Parent = Kernel.Parent;
  return Parent.contains("$_") &&
         any_of(Unit.Symbols, [&](const Symbol &Named) {
           StringRef Name = Named.Name;
           return Named.IsFunction && Named.Link == Linkage::Weak &&
                  Parent.contains(
                      Name.consume_front("_Z") ? Name.split('S').first : Name);
         });
}

static bool hasCode(const Item &Each) {
  return Each.Host->Kind != EntryKind::Variable && Each.Named != Namer::None;
}

static Copies copiesInObjects(Context &Audit, ArrayRef<const Item *> Kernels) {
  Copies Group;
  if (Kernels.size() == 1 && Kernels.front()->Repeats == 1)
    return Group;
  for (const Item *Each : Kernels)
    if (Each == Kernels.front() ||
        !isSharedByDesign(Audit, *Kernels.front(), *Each))
      addDeviceCopies(Audit, *Each, Group);
  bool IsAlone = all_of(
      Group, [&](const Copy &Each) { return Each.Listed == Kernels.front(); });
  if (IsAlone && (Kernels.front()->Repeats == 1 ||
                  isSharedByDesign(Audit, *Kernels.front(), *Kernels.front())))
    Group.clear();
  // `ld -r` joins Clang 14's device code so that only the first unit's is left.
  else if (IsAlone && none_of(Group, std::mem_fn(&Copy::Unit)))
    addHostCopies(Audit, *Kernels.front(), Group);
  return Group;
}

void checkCollisions(Context &Audit, const HostFiles &Files,
                     const Link *Order) {
  MapVector<StringRef, std::vector<const Item *>> ByName;
  // An object may be named both by itself and as a member of an archive.
  DenseMap<StringRef, const HostFile *> ByBytes;
  auto IsAnotherUnit = [&](const HostFile &File) {
    const HostFile &First =
        *ByBytes.try_emplace(File.Bytes, &File).first->second;
    return &First == &File ||
           (First.MemberName.empty() && File.MemberName.empty() &&
            !excludeEachOther(Audit, First, File));
  };
  for (const HostFile *File : Files)
    if (IsAnotherUnit(*File))
      for (const Item &Each : Audit.itemsOf(*File))
        if (!Each.Owner->Images.empty())
          ByName[Each.Host->Name].push_back(&Each);

  std::vector<Copies> Groups;
  for (const auto &[Name, Items] : ByName)
    if (hasCode(*Items.front()))
      Groups.push_back(copiesInObjects(Audit, Items));
    else if (hasSuffix(Name, ReferencePointerSuffix))
      checkLinkPointer(Audit, Items);

  for (const Clash &Conflict : compareCopies(Audit, Groups)) {
    const HostFile &Earlier = Conflict.Earlier->file(),
                   &Later = Conflict.Later->file();
    const Item &Kernel = *Conflict.Later->Listed;
    // The plugin's names are hidden, so only one link can confuse them.
    if (Kernel.Named == Namer::Plugin &&
        excludeEachOther(Audit, Earlier, Later))
      continue;
    // But for scheme 1, one name means that the host saw one code. Only text
    // for the device alone, or other flags, can make the copies differ.
    if (Kernel.Named == Namer::Plugin &&
        Kernel.Origins.front().Unit->SchemeVersion >= 2) {
      if (Conflict.Kind >= Difference::InState)
        reportClash(Audit, Conflict, LinkKeepsOne, unchecked(SameGap),
                    /*IsInUse=*/false);
      continue;
    }
    // A weak function that loses launches nothing.
    if (Order && Audit.linkageOf(Later, Kernel.Parent) == Linkage::Weak &&
        Order->definer(Kernel.Parent) != &Later)
      continue;
    if (mayBelongToWeakFunction(Kernel, Later)) {
      reportClash(Audit, Conflict, "the link may keep only one launch",
                  Severity::Unknown, /*IsInUse=*/false);
      continue;
    }
    // From Clang 15 on, the device's link may take a member that the host's
    // doesn't.
    bool AreTaken = !Order || (Order->takes(Earlier) && Order->takes(Later) &&
                               (Later.MemberName.empty() ||
                                !excludeEachOther(Audit, Earlier, Later)));
    reportClash(Audit, Conflict,
                AreTaken ? StringRef(LinkKeepsOne)
                         : "the link needs only one of the two, but the "
                           "device's link may take the other",
                Severity::Unknown, AreTaken);
  }
}

void checkRepeatedKernels(Context &Audit, const HostFile &File, Ties &Objects) {
  std::vector<const Item *> Repeated;
  std::vector<StringRef> Parents;
  for (const Item &Kernel : Audit.itemsOf(File))
    // Link-time optimisation leaves one entry of each name.
    if (hasCode(Kernel) && Kernel.Named != Namer::Plugin &&
        (Kernel.Repeats > 1 ||
         Audit.definitions(File, Kernel.Host->Name).size() > 1 ||
         Objects.isInSeveralLtoObjects(Kernel))) {
      Repeated.push_back(&Kernel);
      Parents.emplace_back(Kernel.Parent);
    }
  Audit.learnManglings(Parents);

  std::vector<Copies> Groups;
  size_t Unseen = 0;
  for (const Item *Kernel : Repeated) {
    HostFiles Units = Objects.unitsOf(*Kernel);
    // Of a weak function, the units don't show which copy was kept.
    bool IsWeak = !hasOneDefinition(Audit, *Kernel) &&
                  Audit.definitions(File, Kernel->Parent).size() == 1 &&
                  Units.size() < 2;
    IsWeak |= any_of(Units, [&](const HostFile *Unit) {
      return Audit.linkageOf(*Unit, Kernel->Parent) == Linkage::Weak ||
             mayBelongToWeakFunction(*Kernel, *Unit);
    });
    Copies &Group = Groups.emplace_back();
    if (Units.size() > 1 && !IsWeak) {
      for (const HostFile *Unit : Units)
        addDeviceCopies(Audit, *Audit.find(*Unit, Kernel->Host->Name), Group);
    } else if (!IsWeak && (!hasOneDefinition(Audit, *Kernel) ||
                           Audit.definitions(File, Kernel->Parent).empty())) {
      addHostCopies(Audit, *Kernel, Group);
    }
    Unseen += (IsWeak || Units.size() != Kernel->Repeats) &&
              !hasOneDefinition(Audit, *Kernel);
  }

  for (const Clash &Each : compareCopies(Audit, Groups))
    if (Each.Later->Image || Each.Kind >= Difference::MaybeInState)
      reportClash(Audit, Each, LinkKeepsOne, unchecked(SameGap));
  if (Unseen)
    Audit.report(File, unchecked(SameGap), Id::PossibleCollision,
                 Twine(Unseen) +
                     (Unseen == 1 ? " kernel stands" : " kernels stand") +
                     " for the regions of several units, which may differ",
                 "verify the build folder, or the objects of the link");
}

void checkSharedRegionIds(Context &Audit, const Process &Loaded) {
  MapVector<std::pair<const HostFile *, uint64_t>, std::vector<const Item *>>
      ById;
  for (const HostFile *File : Loaded.Files)
    for (const Item &Listed : Audit.itemsOf(*File))
      // The plugin exports an ID only so that it is shared.
      if (Listed.Host->Kind == EntryKind::Kernel &&
          Listed.Owner->IsRegistered && Listed.Named != Namer::None &&
          Listed.Named != Namer::Plugin)
        ById[Loaded.subjectOf(*File, *Listed.Host)].push_back(&Listed);

  std::vector<Copies> Groups;
  for (const auto &[Id, Kernels] : ById)
    if (Kernels.front()->File != Kernels.back()->File) {
      Copies &Group = Groups.emplace_back();
      for (const Item *Each : Kernels)
        addDeviceCopies(Audit, *Each, Group);
    }
  for (const Clash &Each : compareCopies(Audit, Groups))
    reportClash(Audit, Each,
                "the loader gives both one region ID, so the "
                "runtime launches one kernel",
                unchecked(SameGap));
}

} // namespace ompnames::verify
