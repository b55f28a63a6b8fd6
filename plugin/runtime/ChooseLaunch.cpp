//===- ChooseLaunch.cpp - In users' programs: whose kernel a launch runs --===//
//
// This becomes bitcode, which the plugins put into each unit that has a record.
// Each has its own copy, as `objcopy --localize-hidden` would break a shared
// one. When a file is loaded, its records join the lists of their namesakes. At
// a region's first launch it takes the namesakes that
//
// - reach one of its variables, at the same address;
// - are the same region, on the same devices or more;
// - and have no such variable in a region that the two files built differently.
//
// Of those and itself, all files pick the same: one whose image already holds
// the state, or has more devices; else the program's, as stock Clang's runtime
// would; else the one that was loaded first.
//
//===----------------------------------------------------------------------===//

#include "ompnames/SharedLaunch.h"

extern "C" {
void *realloc(void *, __SIZE_TYPE__);
void free(void *);
unsigned long getauxval(unsigned long);
}

#pragma GCC visibility push(hidden)

namespace ompnames::launch {

extern Record First[] __asm__("__start_" OMPNAMES_LAUNCH_SECTION)
    __attribute__((weak));
extern Record Last[] __asm__("__stop_" OMPNAMES_LAUNCH_SECTION)
    __attribute__((weak));
extern const char ElfHeader[] __asm__("__ehdr_start") __attribute__((weak));
extern const Word DynamicSection[] __asm__("_DYNAMIC") __attribute__((weak));

struct File {
  Record *First, *Last;
  bool IsProgram;
  /// The linker has bound its calls to its own functions.
  bool IsSymbolic;

  Record *begin() const { return First; }
  Record *end() const { return Last; }
};

namespace {

/// The first unit to run makes it the home of all the file's records.
File Own;

/// The variables that a region may reach.
class Variables {
public:
  explicit Variables(const Record &Region) {
    Records.add(Region.Reached);
    for (Word Index = 0; Index != Records.Size; ++Index) {
      const auto *Next = static_cast<const Reach *>(Records.Items[Index]);
      const auto *Items = reinterpret_cast<const void *const *>(Next + 1);
      for (Word At = 0; At != Next->Variables + Next->Records; ++At)
        (At < Next->Variables ? Addresses : Records).add(Items[At]);
    }
  }

  bool isEmpty() const { return !Addresses.Size; }
  bool areUsedBy(const Record &Other) const {
    Variables Theirs(Other);
    for (Word Index = 0; Index != Addresses.Size; ++Index)
      if (Theirs.Addresses.has(Addresses.Items[Index]))
        return true;
    return false;
  }

private:
  struct Set {
    const void **Items = nullptr;
    Word Size = 0;

    ~Set() { free(static_cast<void *>(Items)); }
    bool has(const void *Item) const {
      for (Word Index = 0; Index != Size; ++Index)
        if (Items[Index] == Item)
          return true;
      return false;
    }
    void add(const void *Item) {
      if (!Item || has(Item))
        return;
      void *More =
          realloc(static_cast<void *>(Items), (Size + 1) * sizeof(Item));
      if (!More)
        __builtin_trap();
      Items = static_cast<const void **>(More);
      Items[Size++] = Item;
    }
  } Records, Addresses;
};

const char *chosenBy(const Record &Region) {
  return __atomic_load_n(&Region.Chosen, __ATOMIC_RELAXED);
}

Record *namesakesOf(const Record &Region) {
  return __atomic_load_n(Region.Namesakes, __ATOMIC_ACQUIRE);
}

bool accepts(const Record &Mine, const Record &Other) {
  return Mine.Built.accepts(
      Other.Built, Mine.Parent && Mine.Parent == Other.Parent &&
                       !Mine.Home->IsSymbolic && !Other.Home->IsSymbolic);
}

/// Such a region stays in its own image, and would miss what the others wrote.
bool hasOtherCode(const File &Home, const File &Other, const Variables &Used) {
  for (const Record &Mine : Home) {
    bool IsThere = false, IsSame = false;
    for (Record *Twin = namesakesOf(Mine); Twin; Twin = Twin->Next) {
      IsThere |= Twin->Home == &Other;
      IsSame |= Twin->Home == &Other && accepts(Mine, *Twin);
    }
    if (IsThere && !IsSame && Used.areUsedBy(Mine))
      return true;
  }
  return false;
}

/// Whether a region that others have too has used them in this file's image.
bool holdsState(const File &Holder, const Variables &Used) {
  for (const Record &Region : Holder)
    if (chosenBy(Region) == Region.Id)
      for (Record *Twin = namesakesOf(Region); Twin; Twin = Twin->Next)
        if (Twin->Home != &Holder) {
          if (Used.areUsedBy(Region))
            return true;
          break;
        }
  return false;
}

[[gnu::noinline]] const char *decide(Record &Mine) {
  bool IsAlone = true;
  for (Record *Other = namesakesOf(Mine); Other; Other = Other->Next)
    IsAlone &= Other->Home == Mine.Home;
  // Release 0.3 has no records, and its IDs hold a zero.
  bool HasReleased = Mine.Released && !**Mine.Released;
  if (!Mine.Home || (IsAlone && !HasReleased))
    return Mine.Id;
  Variables Used(Mine);
  if (HasReleased && !Used.isEmpty())
    return *Mine.Released;

  Record *Best = &Mine;
  int BestRank = 0;
  // The list begins with the last to be loaded.
  for (Record *Other = namesakesOf(Mine); Other; Other = Other->Next) {
    if (Other != &Mine &&
        (Other->Home == Mine.Home || !Other->Built.hasDevicesOf(Mine.Built) ||
         !accepts(Mine, *Other) || !Used.areUsedBy(*Other) ||
         hasOtherCode(*Mine.Home, *Other->Home, Used)))
      continue;
    int Rank = holdsState(*Other->Home, Used) << 8 |
               Other->Built.rank(Other->Home->IsProgram);
    if (Rank >= BestRank) {
      Best = Other;
      BestRank = Rank;
    }
  }
  // Its image holds the state from now on.
  const char *None = nullptr;
  __atomic_compare_exchange_n(&Best->Chosen, &None, Best->Id, false,
                              __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return Best->Id;
}

/// Whether a relocation of this library names the symbol of a record's parent.
bool looksUpParents() {
  if (!+ElfHeader)
    return true;
  constexpr Word TableTag = 7, SizeTag = 8, SymbolShift = 32, Loaded = 1;
  struct Segment {
    unsigned Kind, Flags;
    Word Offset, Address, Rest[4];
  };
  struct Relocation {
    Word Place, Info, Addend;
  };
  // The first segment begins with the header, which says where the list is.
  constexpr unsigned ListOffset = 4;
  const auto *Lowest = reinterpret_cast<const Segment *>(
      ElfHeader + reinterpret_cast<const Word *>(ElfHeader)[ListOffset]);
  while (Lowest->Kind != Loaded)
    ++Lowest;
  Word Start = reinterpret_cast<Word>(ElfHeader),
       Bias = Start - Lowest->Address;
  Word Table = 0, Size = 0;
  for (const Word *Entry = DynamicSection; Entry && *Entry; Entry += 2) {
    Table = *Entry == TableTag ? Entry[1] : Table;
    Size = *Entry == SizeTag ? Entry[1] : Size;
  }
  // glibc has made it an address, and musl has not.
  const auto *All = reinterpret_cast<const Relocation *>(
      ElfHeader + ((Table < Start ? Table + Bias : Table) - Start));
  for (Word Index = Size / sizeof(Relocation); Index--;) {
    Word At = Bias + All[Index].Place - reinterpret_cast<Word>(First);
    if (At < (Last - First) * sizeof(Record) &&
        At % sizeof(Record) == __builtin_offsetof(Record, Parent) &&
        All[Index].Info >> SymbolShift)
      return true;
  }
  return false;
}

// Each unit calls these two, under the loader's lock.

[[gnu::constructor(1)]] void join() {
  constexpr unsigned long ProgramHeaders = 3, PageSize = 4096;
  if (+First == +Last || First->Home)
    return;
  bool IsProgram =
      getauxval(ProgramHeaders) - reinterpret_cast<Word>(ElfHeader) < PageSize;
  Own = {First, Last, IsProgram, !IsProgram && !looksUpParents()};
  for (Record &Mine : Own) {
    Mine.Home = &Own;
    Mine.Next = *Mine.Namesakes;
    __atomic_store_n(Mine.Namesakes, &Mine, __ATOMIC_RELEASE);
  }
}

[[gnu::destructor(1)]] void leave() {
  for (Record &Mine : Own)
    for (Record **Link = Mine.Namesakes; *Link;) {
      if (chosenBy(**Link) == Mine.Id)
        __atomic_store_n(&(*Link)->Chosen, nullptr, __ATOMIC_RELAXED);
      if (*Link == &Mine)
        *Link = Mine.Next;
      else
        Link = &(*Link)->Next;
    }
  Own = {};
}

} // namespace

/// Gives another file's region ID, or null for the launch's own.
const char *choose(Record &Mine) __asm__(OMPNAMES_CHOOSE_LAUNCH);
const char *choose(Record &Mine) {
  const char *Chosen = chosenBy(Mine);
  if (!Chosen)
    __atomic_store_n(&Mine.Chosen, Chosen = decide(Mine), __ATOMIC_RELAXED);
  return Chosen == Mine.Id ? nullptr : Chosen;
}

} // namespace ompnames::launch

#pragma GCC visibility pop
