#include "format/graphdef/origin.h"

typedef TFC_VECTOR(MlirLocation) Locations;

MlirLocation tfcOpLocation(TfcRun *run, MlirStringRef op) {
  return mlirLocationNameGet(run->context, tfcTextConcat(run->arena, op, tfcText(":")),
                             (MlirLocation){0});
}

MlirLocation tfcNodeLocation(TfcRun *run, MlirLocation op, MlirLocation *names, intptr_t count,
                             MlirAttribute rest) {
  Locations parts = TFC_SIZED(run->arena, Locations, count + 1);
  parts.data[0] = op;
  memcpy(parts.data + 1, names, (size_t)count * sizeof *names);
  return mlirLocationFusedGet(run->context, parts.count, parts.data, rest);
}

static Locations partsOf(TfcRun *run, MlirLocation fused) {
  Locations parts = TFC_SIZED(run->arena, Locations, mlirLocationFusedGetNumLocations(fused));
  mlirLocationFusedGetLocations(fused, parts.data);
  return parts;
}

static MlirLocation innermostCallee(MlirLocation location) {
  while (mlirLocationIsACallSite(location)) location = mlirLocationCallSiteGetCallee(location);
  return location;
}

static TfcTexts allNames(TfcRun *run, MlirLocation root) {
  TfcTexts names = {0};
  TfcMap seen = {0}; // A few aliases can stand for very many parts.
  Locations pending = TFC_ITEMS(MlirLocation, root);
  while (pending.count) {
    MlirLocation location = innermostCallee(pending.data[--pending.count]);
    if (mlirLocationIsAName(location))
      TFC_PUSH(run->arena, names, mlirIdentifierStr(mlirLocationNameGetName(location)));
    else if (mlirLocationIsAFused(location) &&
             (location.ptr == root.ptr || tfcSetAdd(run->arena, &seen, location.ptr)))
      TFC_FOR_EACH_REVERSED (part, partsOf(run, location)) TFC_PUSH(run->arena, pending, part);
  }
  return names;
}

TfcOrigin tfcOriginOf(TfcRun *run, MlirLocation location) {
  TfcOrigin origin = {0};
  TfcTexts names = allNames(run, location);
  TFC_FOR_EACH (name, names) {
    if (tfcTextEndsWith(name, ":")) {
      origin.op = mlirStringRefCreate(name.data, name.length - 1);
    } else {
      bool isInFunction = tfcTextContains(name, '@');
      origin.node = tfcTextSplit(&name, '@');
      origin.function = isInFunction ? name : (MlirStringRef){0};
    }
  }
  MlirLocation own = innermostCallee(location);
  bool isImported = mlirLocationIsAFused(own) && names.count == 2 && origin.op.length;
  origin.isUntouched = isImported && own.ptr == location.ptr;
  if (isImported) origin.rest = mlirLocationFusedGetMetadata(own);
  return origin;
}

TfcTexts tfcNamesIn(TfcRun *run, MlirLocation location) {
  TfcTexts names = {0};
  TFC_FOR_EACH (name, allNames(run, location)) {
    name = tfcTextSplit(&name, '@');
    if (name.length && !tfcTextEndsWith(name, ":")) TFC_PUSH(run->arena, names, name);
  }
  return names;
}
