//===- HostRegions.cpp - Name the regions of the host's module ------------===//
//
// A name is a hash of the parent, the line and the code. Two files may give an
// internal procedure one name, so that adds the strong symbol which reaches it.
//
//===----------------------------------------------------------------------===//

#include "flang/Steps.h"
#include "ir/ManifestSection.h"
#include "ir/SharedLaunch.h"
#include "ir/StrongSymbols.h"
#include "ompnames/FlangNames.h"
#include "ompnames/Hasher.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <deque>
#include <dlfcn.h>

namespace ompnames {

using namespace llvm;

bool enableAssembly(const Module &Code) {
  std::string Problem;
  const Target *Host =
      TargetRegistry::lookupTarget(Code.getTargetTriple(), Problem);
  if (!Host)
    return false;
  std::string Name =
      "LLVMInitialize" + std::string(Host->getBackendName()) + "AsmParser";
  if (void *Initialize = dlsym(RTLD_DEFAULT, Name.c_str()))
    reinterpret_cast<void (*)()>(Initialize)();
  return Host->hasMCAsmParser();
}

namespace {

/// A file's text, whichever way its lines end.
struct SourceText {
  std::string All;
  SmallVector<StringRef, 0> Lines;
  uint64_t Hash = 0;
};

/// Without -g, only the inode in a kernel's name says which file has its
/// region. Any file that a source names, in an `include` or a line marker, may
/// be the one:
///
///   # 1 "../src/heat.F90"
///         include 'stencil.inc'
///
/// This need not preprocess as Flang does, since the inode proves the match.
class SourceFiles {
public:
  explicit SourceFiles(const FlangJob &Job) : Job(Job) { add(Job.Input); }

  /// The file whose device and inode \p Stock holds, or "unknown".
  std::string fileOf(const KernelName &Stock) {
    for (; !ByInode.count({Stock.High, Stock.Low}); Unread.pop_front()) {
      if (Unread.empty())
        return "unknown";
      addFilesNamedIn(Unread.front());
    }
    return ByInode[{Stock.High, Stock.Low}];
  }

  /// Of the input, and of all the files that it names.
  const StringMap<SourceText> &allTexts() {
    for (; !Unread.empty(); Unread.pop_front())
      addFilesNamedIn(Unread.front());
    return Texts;
  }

  /// Empty if it can't be read.
  const SourceText &textOf(StringRef Path) {
    auto [Slot, IsNew] = Texts.try_emplace(Path);
    SourceText &Text = Slot->second;
    if (IsNew) {
      if (auto File = MemoryBuffer::getFile(Path))
        Text.All = (*File)->getBuffer();
      erase(Text.All, '\r');
      StringRef(Text.All).split(Text.Lines, '\n');
      Text.Hash = hashOf(Text.All);
    }
    return Text;
  }

private:
  void add(StringRef Path) {
    SmallString<256> Clean = Path;
    sys::path::remove_dots(Clean, /*remove_dot_dot=*/true);
    sys::fs::file_status Status;
    if (!sys::fs::status(Path, Status)) {
      sys::fs::UniqueID Id = Status.getUniqueID();
      if (ByInode.try_emplace({Id.getDevice(), Id.getFile()}, Clean).second &&
          sys::fs::is_regular_file(Status))
        Unread.emplace_back(Path);
      return;
    }
    // Flang's key for a file that a line marker names, and that doesn't exist.
    constexpr uint32_t NoDevice = 0xdeadf17e;
    SmallString<256> Absolute = Path;
    if (sys::fs::make_absolute(Absolute))
      return;
    sys::path::remove_dots(Absolute);
    ByInode.try_emplace({NoDevice, hash_value(Absolute.str())}, Clean);
  }

  void addFilesNamedIn(StringRef Path) {
    for (StringRef Line : textOf(Path).Lines) {
      size_t Open = Line.find_first_of("\"'<");
      StringRef Lead = Line.take_front(Open);
      if (Open == StringRef::npos ||
          (!Lead.contains('#') && !Lead.contains_insensitive("include")))
        continue;
      StringRef Name = Line.substr(Open + 1)
                           .split(Line[Open] == '<' ? '>' : Line[Open])
                           .first;
      if (StringRef Folder = sys::path::parent_path(Path); !Folder.empty())
        add((Folder + "/" + Name).str());
      add(Name);
      for (StringRef Folder : Job.IncludeFolders)
        add((Folder + "/" + Name).str());
    }
  }

  const FlangJob &Job;
  std::map<std::pair<uint32_t, uint32_t>, std::string> ByInode;
  std::deque<std::string> Unread;
  StringMap<SourceText> Texts;
};

} // namespace

/// What follows the `!$` that begins \p Line, in either source form.
static StringRef directiveIn(StringRef Line) {
  Line = Line.ltrim();
  return Line.size() > 2 && StringRef("!cC*").contains(Line[0]) &&
                 Line[1] == '$'
             ? Line.drop_front(2)
             : "";
}

/// The host's IR is the same for `teams loop` and `teams distribute parallel
/// do`, and the device's is not.
static bool hasLoopConstruct(const SourceText &Text, unsigned FirstLine) {
  for (size_t Line = FirstLine - 1; Line < Text.Lines.size(); ++Line) {
    StringRef Rest = directiveIn(Text.Lines[Line]);
    if (!Rest.consume_front_insensitive("omp"))
      return false;
    SmallVector<StringRef> Words;
    SplitString(Rest.take_front(Rest.find_first_of("(!")), Words, " \t&");
    if (any_of(Words,
               [](StringRef Word) { return Word.equals_insensitive("loop"); }))
      return true;
  }
  return false;
}

static std::vector<Region> hashRegions(Module &Code, SourceFiles &Sources) {
  std::vector<Region> Regions;
  std::vector<const GlobalValue *> Internal;
  for (Function &Body : Code)
    if (auto Stock = KernelName::parse(Body.getName());
        Stock && !Body.isDeclaration()) {
      Regions.push_back(
          {&Body,
           Code.getNamedGlobal(("." + Body.getName() + RegionIdSuffix).str()),
           *Stock, Sources.fileOf(*Stock)});
      if (const Function *Parent = Code.getFunction(Stock->Parent);
          Parent && Parent->hasLocalLinkage())
        Internal.push_back(Parent);
    }
  auto Salts = findStrongUsers(Internal);
  StringRef UnitSalt = firstStrongSymbol(Code);
  hashCode(Regions);
  std::map<uint64_t, unsigned> Alike, Twins;
  for (Region &Next : Regions) {
    if (hasLoopConstruct(Sources.textOf(Next.File), Next.Stock.Line))
      Next.Facts.Code = hashOf(Next.Facts.Code, "loop");
    const Function *Parent = Code.getFunction(Next.Stock.Parent);
    bool IsSalted = !Parent || Parent->hasLocalLinkage();
    Next.Hash = hashOf(Next.Stock.Parent, Next.Stock.Line, Next.Facts.Code,
                       IsSalted ? Salts.lookup_or(Parent, UnitSalt) : "");
    ++Alike[Next.Hash];
  }
  for (Region &Next : Regions) {
    if (Alike[Next.Hash] > 1)
      Next.Hash = hashOf(Next.Hash, Next.Facts.Places);
    Next.Hash = hashOf(Next.Hash, Twins[Next.Hash]++);
  }
  return Regions;
}

/// Without -fopenmp they are comments, of which the IR has no trace.
static unsigned countIgnoredRegions(const FlangJob &Job, SourceFiles &Sources) {
  unsigned Count = 0;
  if (!Job.HasOpenMP)
    for (const auto &File : Sources.allTexts())
      for (StringRef Line : File.second.Lines)
        Count += beginsRegion(directiveIn(Line));
  return Count;
}

Renaming nameRegions(Module &Code, const FlangJob &Job, const Paths &Files) {
  Manifest Unit{FortranSchemeVersion,
                Files.portable(Job.Input, /*IsSystemHeader=*/false),
                {},
                LLVM_VERSION_MAJOR};
  Renaming Names;
  std::vector<LaunchSite> Launches;
  SourceFiles Sources(Job);
  StringMap<unsigned> Ordinals;
  std::map<uint64_t, unsigned> Places;
  for (const auto &[Body, Id, Stock, File, Facts, Hash] :
       hashRegions(Code, Sources)) {
    std::string Final =
        KernelName::fromHash(Hash, Stock.Parent, Stock.Line).str();
    Names.add(Body->getName(), Final);
    if (!Id)
      continue;

    uint64_t Place = hashOf(Stock.Parent, Stock.Line, Facts.Maps);
    Launches.push_back(
        {Id,
         Body,
         hashOf(Place, Places[Place]++),
         {Facts.Code, Sources.textOf(File).Hash, bitsOfDevices(Job.Targets),
          Job.Level * launch::Build::FirstMode},
         GlobalValue::DefaultVisibility});

    KernelDetails Details;
    Details.Function = demangleProcedure(Stock.Parent);
    Details.Identity = hashOf(Stock.Parent);
    Details.Ordinal = Ordinals[Stock.Parent]++;
    Details.Code = Facts.Code;
    SourcePoint Site{Files.portable(File, /*IsSystemHeader=*/false),
                     Stock.Line};
    Unit.Records.push_back(
        {EntryKind::Kernel, Final, Stock.Parent, {Site, {}, {}}, Details});
  }
  // The IR doesn't say which procedures are `declare target`.
  if (!Job.Targets.empty())
    bindLaunches(Code, Launches, to_vector(make_pointer_range(Code)));
  if (!enableAssembly(Code))
    return Names;
  if (Job.Targets.empty())
    addManifestWithoutTarget(Code, Unit.Unit,
                             countIgnoredRegions(Job, Sources));
  else if (!Unit.Records.empty())
    appendManifest(Code, Unit);
  return Names;
}

} // namespace ompnames
