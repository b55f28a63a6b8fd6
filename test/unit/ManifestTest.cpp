#include "ompnames/Manifest.h"
#include "gtest/gtest.h"
#include <random>
#include <sstream>

using namespace ompnames;
using namespace std::string_literals;

namespace {

/// Every field as text, so that comparing doesn't rely on the encoder.
std::string describe(const std::vector<Manifest> &Units) {
  std::ostringstream OS;
  auto Print = [&](const SourcePoint &Point) {
    OS << '<' << Point.File << ':' << Point.Line << ':' << Point.Column << '>';
  };
  for (const Manifest &Unit : Units) {
    OS << "unit " << Unit.Unit << ' ' << Unit.SchemeVersion << ' '
       << Unit.ClangMajor << Unit.SourceFile << '\n';
    for (const ManifestRecord &Record : Unit.Records) {
      OS << static_cast<int>(Record.Kind) << ' ' << Record.Name << ' '
         << Record.Parent;
      Print(Record.Trace.Site);
      for (const SourcePoint &Include : Record.Trace.Includes)
        Print(Include);
      for (const MacroExpansion &Macro : Record.Trace.Macros) {
        OS << " macro " << Macro.Name;
        Print(Macro.At);
      }
      if (const auto &Kernel = Record.Details) {
        Print(Kernel->Source);
        Print(Kernel->Call);
        OS << Kernel->Function << '|' << Kernel->Title << '|' << Kernel->Label
           << '|' << Kernel->Identity << '.' << Kernel->Ordinal << ' '
           << Kernel->Code << ' ' << Kernel->MovableCode;
        for (const std::string &Name : Kernel->Captures)
          OS << " captures " << Name;
        for (const KernelCall &Call : Kernel->Calls) {
          OS << " call " << Call.Title;
          Print(Call.At);
        }
      }
    }
    if (!Unit.Facts)
      continue;
    OS << Unit.Facts->RegionsWithoutTarget << ' '
       << Unit.Facts->HasSharedMemory;
    for (const CodeSymbol &Symbol : Unit.Facts->Code) {
      OS << " symbol " << Symbol.Name << ' ' << Symbol.Flags;
      for (auto [Index, Done] : Symbol.Uses)
        OS << ' ' << Index << '/' << static_cast<int>(Done);
    }
  }
  return OS.str();
}

std::string decoded(const std::string &Section) {
  auto Units = decodeManifests(Section);
  return Units ? describe(*Units) : llvm::toString(Units.takeError());
}

bool isRefused(const std::string &Section, const char *Why) {
  return decoded(Section).find(Why) != std::string::npos;
}

Manifest randomManifest(std::mt19937 &Random) {
  auto Text = [&] {
    std::string Bytes(Random() % 4 ? Random() % 3 : Random() % 300, ' ');
    for (char &Byte : Bytes)
      Byte = "a\n\xff/"[Random() % 4];
    return Bytes;
  };
  auto Number = [&] { return unsigned(Random()) >> (Random() % 32); };
  auto Point = [&] { return SourcePoint{Text(), Number(), Number()}; };
  Manifest Unit{Number(), Text(), {}};
  Unit.ClangMajor = Random() % 3;
  if (Unit.ClangMajor)
    Unit.SourceFile = Text();
  Unit.Records.resize(Random() % 5);
  for (ManifestRecord &Record : Unit.Records) {
    Record = {EntryKind(Random() % 5), Text(), Text(), {Point(), {}, {}}};
    while (Random() % 2)
      Record.Trace.Includes.push_back(Point());
    while (Random() % 2)
      Record.Trace.Macros.push_back({Text(), Point()});
    if (Unit.ClangMajor && Random() % 2)
      Record.Details = {Point(), Point(),        Text(),   Text(),
                        Text(),  Random() << 32, Number(), Random()};
    while (Record.Details && !Unit.SourceFile.empty() && Random() % 2) {
      Record.Details->MovableCode = Random() << 32;
      Record.Details->Captures.push_back(Text());
      Record.Details->Calls.push_back({Point(), Text()});
    }
  }
  if (!Unit.ClangMajor || Random() % 2)
    return Unit;
  Unit.Facts = {Number(), Random() % 2 == 0};
  Unit.Facts->Code.resize(Random() % 200);
  for (CodeSymbol &Symbol : Unit.Facts->Code) {
    Symbol = {Text(), Number()};
    while (Random() % 2)
      Symbol.Uses.emplace_back(Random() % Unit.Facts->Code.size(),
                               Access(Random() % 3));
  }
  return Unit;
}

Manifest example() {
  return {1,
          "main",
          {{EntryKind::Kernel,
            "K",
            "main",
            {{"k.h", 300, 9}, {{"a.c", 4, 10}}, {{"RUN", {"k.h", 2, 13}}}}},
           {EntryKind::IndirectFunction, "K", "K", {{"a.c", 1, 5}, {}, {}}}}};
}

/// Never change these bytes: released binaries hold manifests like them.
std::string exampleInVersion1() {
  return "OMPN\x01\x2f"
         "\x05main\0K\0k.h\0a.c\0RUN\0"
         "\x01\x00\x02"
         "\x00\x01\x00\x02\xac\x02\x09\x01\x03\x04\x0a\x01\x04\x02\x02\x0d"
         "\x04\x01\x01\x03\x01\x05\x00\x00"s;
}

} // namespace

TEST(Manifest, Version1IsPinned) {
  EXPECT_EQ(encodeManifest(example()), exampleInVersion1());
  EXPECT_EQ(decoded(exampleInVersion1()), describe({example()}));
}

TEST(Manifest, FactsArePinned) {
  std::string Bytes = "OMPN\x01\x1b\x04u\0?\0K\0v\0\x03\x00\x00\x01\x13"
                      "\x02\x00\x01\x01\x02\x02\x08\x01\x01\x02\x03\x05\x00"s;
  Manifest Unit{3, "u", {}, 19, UnitFacts{0, true}};
  Unit.Facts->Code = {
      {"K", CodeSymbol::HasSharedParent, {{1, Access::Written}}},
      {"v", CodeSymbol::IsUndefined | CodeSymbol::IsUpdated}};
  EXPECT_EQ(encodeManifest(Unit), Bytes);
  EXPECT_EQ(decoded(Bytes), describe({Unit}));

  // A use of a third symbol, which there isn't.
  Bytes[Bytes.size() - 5] = 2;
  EXPECT_TRUE(isRefused(Bytes, "out of range"));
}

TEST(Manifest, RoundTripsThroughConcatenationAndPadding) {
  std::mt19937 Random(1);
  for (int Round = 0; Round < 500; ++Round) {
    std::vector<Manifest> Units(Random() % 4);
    std::string Section(Random() % 3, '\0');
    for (Manifest &Unit : Units) {
      Unit = randomManifest(Random);
      Section += encodeManifest(Unit) + std::string(Random() % 3, '\0');
    }
    ASSERT_EQ(decoded(Section), describe(Units));
  }
}

TEST(Manifest, IgnoresBytesAfterTheLastRecord) {
  std::string Section = exampleInVersion1() + "new";
  Section[5] += 3;
  EXPECT_EQ(decoded(Section), describe({example()}));
}

TEST(Manifest, RefusesEveryTruncation) {
  std::string Whole = exampleInVersion1();
  for (size_t Size = 1; Size < Whole.size(); ++Size) {
    std::string Section = Whole.substr(0, Size);
    EXPECT_TRUE(isRefused(Section, "is corrupt")) << Size;
    if (Size < 6)
      continue;
    Section[5] = char(Size - 6);
    EXPECT_TRUE(isRefused(Section, "is corrupt")) << Size;
  }
}

TEST(Manifest, AsksForANewerToolOnANewerVersion) {
  EXPECT_EQ(decoded(exampleInVersion1() + "OMPN\x02"),
            "the manifest at offset 53 of .ompnames has format version 2, and "
            "this ompnames reads up to version 1; use a newer ompnames");
}

TEST(Manifest, RefusesCountsAndIndicesBeyondItsData) {
  EXPECT_TRUE(isRefused("OMPN\x01\x05\xff\xff\xff\xff\x0f", "list is longer"));
  EXPECT_TRUE(isRefused("OMPN\x01\x05\xff\xff\xff\xff\x7f", "out of range"));
  EXPECT_TRUE(isRefused("OMPN\x01\x04\x00\x01\x00\x00"s, "string is missing"));
  EXPECT_TRUE(isRefused("ELF!\x01\x00"s, "magic number"));
}

TEST(Manifest, BoundsExpansionYetReadsAllThatItWrites) {
  Manifest Unit = example();
  Unit.Records[0].Trace.Includes.assign(1000, {std::string(4000, 'd'), 1, 1});
  std::string Section = encodeManifest(Unit);
  EXPECT_EQ(decoded(Section), describe({Unit}));

  // The same unit with 16 KiB less padding: the size's third byte counts those.
  --Section[7];
  EXPECT_TRUE(isRefused(Section, "too much text"));
}
