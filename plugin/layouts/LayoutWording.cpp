//===- LayoutWording.cpp - Put a difference of layouts into words ---------===//

#include "layouts/LayoutWording.h"

namespace ompnames {

using std::to_string;

static std::string bytes(uint64_t Count) {
  return to_string(Count) + (Count == 1 ? " byte" : " bytes");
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
      Text += "an array of " + to_string(Next->Size / Step) + " of ";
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
    return to_string(Part->BitWidth) + " bits of " + Type + " at bit " +
           to_string(Part->BitOffset);
  return Type + " at offset " + to_string(Part->BitOffset / 8);
}

static std::string onEachSide(const std::string &Host,
                              const std::string &Device) {
  return Host + " on the host and " + Device + " on the device";
}

std::vector<Wording::Note> noteDeclarations(const SourcePoint &HostAt,
                                            const std::string &HostName,
                                            const SourcePoint &DeviceAt,
                                            const std::string &DeviceName) {
  std::vector<Wording::Note> Notes;
  auto Add = [&](const SourcePoint &At, const char *Who,
                 const std::string &Name) {
    if (At.Line)
      Notes.emplace_back(At, Who + (" '" + Name + "' here"));
  };
  if (HostAt.File == DeviceAt.File && HostAt.Line == DeviceAt.Line &&
      HostName == DeviceName) {
    Add(DeviceAt, "both sides declare", DeviceName);
  } else {
    Add(HostAt, "the host declares", HostName);
    Add(DeviceAt, "the device declares", DeviceName);
  }
  return Notes;
}

Wording describe(const LayoutDifference &Found, llvm::StringRef Root,
                 const Layouts &Host, const Layouts &Device) {
  const Shape &OnHost = Host.Shapes[Found.Where.first];
  const Shape &OnDevice = Device.Shapes[Found.Where.second];
  const Member *Part = Found.OnDevice ? Found.OnDevice : Found.OnHost;
  std::string Type = "'" + OnDevice.Name + "'";
  std::string Through = ", reached through '" + Root.str() + "',";

  Wording Result;
  if (Found.Is == LayoutDifference::RecordSize)
    Result.Claim = Type + Through + " takes " +
                   onEachSide(bytes(OnHost.Size), bytes(OnDevice.Size)) +
                   (Part ? ": its member '" + Part->Name + "' is " : "");
  else if (OnDevice.Is == Shape::Function && Part)
    Result.Claim = "the " + Part->Name + " of '" + Root.str() + "' is ";
  else if (Part)
    Result.Claim =
        "the member '" + Part->Name + "' of " + Type + Through + " is ";
  else
    return {"'" + Root.str() + "' is " +
                onEachSide(describeShape(Host, Found.Where.first),
                           describeShape(Device, Found.Where.second)),
            {}};
  if (Part)
    Result.Claim +=
        onEachSide(describeMember(Host, OnHost, Found.OnHost),
                   describeMember(Device, OnDevice, Found.OnDevice));

  auto Declaration = [](const Shape &Record, const Member *Own) {
    return Own ? std::pair(Own->At, Own->Name)
               : std::pair(Record.At, Record.Name);
  };
  auto [HostAt, HostName] = Declaration(OnHost, Found.OnHost);
  auto [DeviceAt, DeviceName] = Declaration(OnDevice, Found.OnDevice);
  Result.Notes = noteDeclarations(HostAt, HostName, DeviceAt, DeviceName);
  if (auto [One, Other] = Found.Aligned; Other)
    Result.Notes.emplace_back(
        Other->At,
        "the cause is that '" + Other->Name + "' has an alignment of " +
            onEachSide(bytes(One->Alignment), bytes(Other->Alignment)) +
            "; a flag that only one side gets, such as -mavx2, can do that");
  return Result;
}

} // namespace ompnames
