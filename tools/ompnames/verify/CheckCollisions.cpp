//===- CheckCollisions.cpp - One name for different device code -----------===//
//
// Kernels are weak symbols, so a link keeps one for each name. That is harmless
// if the copies are the same code, or if their parent is inline or a template:
// then the language makes them equivalent, whatever the optimiser did. It is a
// fault if they differ and a parent is private to its unit, as here:
//
//   static int scale(int V) {       // compiled with -DFACTOR=2 and -DFACTOR=3
//   #pragma omp target map(V)
//     V *= FACTOR;
//
// If such copies were evidently compiled with different flags, their code says
// nothing about their meaning, and the answer is "can't tell".
//
//===----------------------------------------------------------------------===//

#include "ompnames/Compat.h"
#include "ompnames/KernelName.h"
#include "verify/Checks.h"
#include "verify/Fingerprint.h"
#include "verify/Mangling.h"
#include "llvm/ADT/MapVector.h"
#include <map>

using namespace llvm;

namespace ompnames::verify {

namespace {

/// One object's definition of a name.
struct Copy {
  const Item *Listed;
  /// For each image that has it.
  std::vector<std::pair<const DeviceImage *, std::optional<Fingerprint>>> Code;

  const HostFile &file() const { return *Listed->File; }
};

/// From the least alarming to the most.
enum class Difference { None, Unreadable, InFlags, InState, InCode };

struct Comparison {
  Difference Kind = Difference::None;
  const Copy *Earlier = nullptr;
  /// The target, or for InState the variable.
  std::string Detail;
};

class CollisionFinder {
public:
  CollisionFinder(const HostFiles &Files, const Catalog &Items, Findings &Into)
      : Into(Into) {
    for (const HostFile *File : Files)
      if (!File->IsLinked)
        collect(Items.itemsOf(*File));
  }

  void run() {
    fingerprintSharedNames();
    for (const auto &[Name, Copies] : ByName)
      if (hasPrefix(Name, KernelPrefix))
        checkCode(Copies);
      else
        checkLinkPointer(Name, Copies);
  }

private:
  void collect(ArrayRef<Item> Items) {
    for (const Item &Each : Items)
      if (StringRef Name = Each.Host->Name;
          !Each.Owner->Images.empty() &&
          (hasPrefix(Name, KernelPrefix) ||
           hasSuffix(Name, ReferencePointerSuffix)))
        ByName[Name].push_back({&Each, {}});
  }

  /// Reads each image once, and only if it shares a name with another.
  void fingerprintSharedNames() {
    MapVector<const DeviceImage *, std::vector<Copy *>> Wanted;
    for (auto &[Name, Copies] : ByName)
      if (Copies.size() > 1 && hasPrefix(Name, KernelPrefix))
        for (Copy &Each : Copies)
          for (unsigned Index : Each.Listed->Owner->Images)
            if (const DeviceImage &Image = Each.file().Images[Index];
                Image.find(Name))
              Wanted[&Image].push_back(&Each);

    for (auto &[Image, Copies] : Wanted) {
      std::vector<StringRef> Names;
      for (const Copy *Each : Copies)
        Names.push_back(Each->Listed->Host->Name);
      Fingerprints Taken = takeFingerprints(Copies[0]->file(), *Image, Names);
      for (size_t Index = 0; Index != Copies.size(); ++Index)
        Copies[Index]->Code.emplace_back(Image, std::move(Taken[Index]));
    }
  }

  /// Equal for copies whose code can be expected to be equal.
  static unsigned buildOf(const DeviceImage &Image,
                          const std::optional<Fingerprint> &Code) {
    enum { Readable = 1, Unoptimised = 2, DebugInfo = 4, Bitcode = 8 };
    if (!Code)
      return 0;
    return Readable | (Code->IsUnoptimised ? Unoptimised : 0) |
           (Code->HasDebugInfo ? DebugInfo : 0) |
           (Image.Format == ImageFormat::Bitcode ? Bitcode : 0);
  }

  static Difference compare(const std::optional<Fingerprint> &Left,
                            const std::optional<Fingerprint> &Right,
                            bool IsSameBuild) {
    if (!Left || !Right)
      return Difference::Unreadable;
    if (Left->Hash != Right->Hash && IsSameBuild)
      return Difference::InCode;
    if (!Left->PrivateState.empty() && !Right->PrivateState.empty())
      return Difference::InState;
    return Left->Hash == Right->Hash ? Difference::None : Difference::InFlags;
  }

  /// Each copy is compared with the first of its build, or else with the very
  /// first, which keeps the cost linear.
  void checkCode(ArrayRef<Copy> Copies) {
    struct Model {
      const Copy *Owner;
      const std::optional<Fingerprint> *Code;
    };
    std::map<std::string, MapVector<unsigned, Model>> Models;
    for (const Copy &Each : Copies) {
      Comparison Worst;
      bool HasEqual = false;
      for (const auto &[Image, Code] : Each.Code) {
        MapVector<unsigned, Model> &Builds = Models[Image->target()];
        auto [Slot, IsNew] =
            Builds.insert({buildOf(*Image, Code), {&Each, &Code}});
        const Model &Other = IsNew ? Builds.front().second : Slot->second;
        if (Other.Owner == &Each || isSameObject(*Other.Owner, Each))
          continue;
        Difference Kind = compare(*Other.Code, Code, !IsNew);
        HasEqual |= Kind == Difference::None;
        if (Kind > Worst.Kind)
          Worst = {Kind, Other.Owner,
                   Kind == Difference::InState ? Code->PrivateState
                                               : Image->target()};
      }
      // One image that can be compared settles it for those that can't.
      if (Worst.Kind > (HasEqual ? Difference::InFlags : Difference::None))
        judge(Each, Worst);
    }
  }

  void judge(const Copy &Later, const Comparison &Found) {
    const Copy &Earlier = *Found.Earlier;
    StringRef Name = Later.Listed->Host->Name;
    bool IsStock = holdsInode(Name);
    // The plugin's names are hidden, so only one link can confuse them.
    if (!IsStock && excludeEachOther(Earlier.file(), Later.file()))
      return;

    Reporter Report{Into, Later.file().Path, Later.file().Name};
    std::string Subject =
        describe(*Later.Listed) + " is also in " + Earlier.file().Name;
    if (haveOneDefinition(Earlier, Later)) {
      if (Found.Kind == Difference::InCode)
        Report(Severity::Note, "inline-code-differs",
               Subject + ", with other code for " + Found.Detail +
                   "; its parent is inline or a template, and the link keeps "
                   "one copy",
               "none if only the optimisation differs; if a macro changes the "
               "region, make the parent static and use the ompnames plugin",
               Name);
      return;
    }

    StringRef Remedy = IsStock ? "compile both with the ompnames plugin"
                               : "give each unit its own unit-id";
    if (Found.Kind == Difference::InCode)
      Report(Severity::Fault, "name-collision",
             Subject + ", with different code for " + Found.Detail +
                 "; the link keeps one kernel, and both regions will run it",
             Remedy, Name);
    else if (Found.Kind == Difference::InState)
      Report(Severity::Fault, "name-collision",
             Subject + ", and each uses its own static variable " +
                 Found.Detail +
                 "; the link keeps one kernel, so both regions will use one",
             Remedy, Name);
    else if (Found.Kind == Difference::InFlags)
      Report(Severity::Unknown, "possible-collision",
             Subject + ", compiled with other flags, so their code can't show "
                       "whether the regions differ; the link keeps one kernel",
             Remedy + ", or with the same -O, -g and -flto to compare them",
             Name);
    else
      Report(Severity::Unknown, "possible-collision",
             Subject + ", and their code for " + Found.Detail +
                 " can't be compared; the link keeps one kernel",
             Remedy + "; for bitcode, use an ompnames built with an LLVM as "
                      "new as the compiler",
             Name);
  }

  /// A static `link` variable's pointer is weak, and named after the inode.
  void checkLinkPointer(StringRef Name, ArrayRef<Copy> Copies) {
    StringRef Variable =
        Name.drop_back(ReferencePointerSuffix.size()).rsplit('_').first;
    for (const Copy &Each : Copies.drop_front()) {
      const Copy &First = Copies.front();
      if (linkageOf(First.file(), Variable) == Linkage::Local &&
          linkageOf(Each.file(), Variable) == Linkage::Local &&
          !isSameObject(First, Each) &&
          !excludeEachOther(First.file(), Each.file()))
        Reporter{Into, Each.file().Path, Each.file().Name}(
            Severity::Fault, "name-collision",
            describe(*Each.Listed) + " is also in " + First.file().Name +
                ", for another static variable " + Variable +
                "; the link keeps one pointer, so both units will use one",
            "compile both with the ompnames plugin", Name);
    }
  }

  bool haveOneDefinition(const Copy &Left, const Copy &Right) {
    bool IsStock = holdsInode(Left.Listed->Host->Name);
    ArrayRef<Origin> From = Left.Listed->Origins, To = Right.Listed->Origins;
    bool HasUnits = !From.empty() && !To.empty();
    // The plugin gives two units one name only if the parent is shared.
    if (HasUnits && From[0].Unit->Unit != To[0].Unit->Unit)
      return true;

    StringRef Parent = Left.Listed->Parent;
    for (const Copy *Each : {&Left, &Right})
      if (Linkage Link = linkageOf(Each->file(), Parent);
          Link != Linkage::Undefined)
        return Link == Linkage::Shared;
    if (hasPrefix(Parent, "_Z"))
      return !hasInternalMangling(Parent);
    // A C function that was inlined away is static; but this may be a label.
    return !IsStock && !HasUnits;
  }

  using Definitions = DenseMap<StringRef, Linkage>;

  const Definitions &definitionsOf(const HostFile &File) {
    auto [Slot, IsNew] = Defined.try_emplace(&File);
    if (IsNew)
      for (const Symbol &Each : File.Symbols)
        if (Each.isDefined())
          Slot->second[Each.Name] = Each.Link;
    return Slot->second;
  }

  Linkage linkageOf(const HostFile &File, StringRef Name) {
    return definitionsOf(File).lookup(Name);
  }

  /// Whether a strong symbol in both keeps them out of one link.
  bool excludeEachOther(const HostFile &Left, const HostFile &Right) {
    auto [Slot, IsNew] = Exclusive.try_emplace({&Left, &Right});
    if (IsNew)
      Slot->second = any_of(Right.Symbols, [&](const Symbol &Each) {
        return Each.Link == Linkage::Strong &&
               linkageOf(Left, Each.Name) == Linkage::Strong;
      });
    return Slot->second;
  }

  /// An object may be named both by itself and as a member of an archive.
  bool isSameObject(const Copy &Left, const Copy &Right) {
    auto [Slot, IsNew] = Identical.try_emplace({&Left.file(), &Right.file()});
    if (IsNew)
      Slot->second = Left.file().Bytes == Right.file().Bytes;
    return Slot->second;
  }

  using FilePair = std::pair<const HostFile *, const HostFile *>;

  Findings &Into;
  MapVector<StringRef, std::vector<Copy>> ByName;
  std::map<const HostFile *, Definitions> Defined;
  std::map<FilePair, bool> Exclusive;
  std::map<FilePair, bool> Identical;
};

} // namespace

void checkCollisions(const HostFiles &Files, const Catalog &Items,
                     Findings &Into) {
  CollisionFinder(Files, Items, Into).run();
}

} // namespace ompnames::verify
