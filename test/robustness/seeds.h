// The modules that perturb.c starts from, and the passes that it runs on them.
#pragma once
#include "pass/pass.h"
#include "tfpasses/tfpasses.h"

#include <stdio.h>
#include <stdlib.h>

enum { kMaxSeedOps = 200, kMaxUnsplitOps = 40 };

typedef struct {
  const char *path;
  TfcOps modules;
  TfcTexts pipelines; // Every pass, and then each with the options that the file gives it.
} SeedFile;

typedef TFC_VECTOR(SeedFile) SeedFiles;

static MlirStringRef readFile(TfcArena *arena, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    perror(path);
    exit(2);
  }
  TfcTextBuffer text = {arena};
  char piece[4096];
  while (!feof(file) && !ferror(file))
    tfcTextAppend((MlirStringRef){piece, fread(piece, 1, sizeof piece, file)}, &text);
  (void)fclose(file);
  return tfcTextFinish(&text);
}

// A module with the attributes of `module`, and copies of `root` and of what it refers to.
static MlirOperation extract(TfcRun *run, MlirOperation module, MlirOperation root) {
  TfcMap reached = {0};
  tfcSetAdd(run->arena, &reached, root.ptr);
  for (intptr_t i = 0; i < reached.entries.count; ++i) {
    MlirOperation symbol = {(void *)reached.entries.data[i].key};
    TfcOps users = tfcCollectAll(run, symbol);
    TFC_PUSH(run->arena, users, symbol);
    TFC_FOR_EACH (user, users)
      TFC_FOR_EACH (reference, tfcSymbolRefs(run, user)) {
        MlirOperation target = tfcLookup(run, module, mlirSymbolRefAttrGetRootReference(reference));
        if (target.ptr) tfcSetAdd(run->arena, &reached, target.ptr);
      }
  }
  MlirOperation part = mlirModuleGetOperation(mlirModuleCreateEmpty(tfcLocation(module)));
  TFC_FOR_EACH (attr, tfcAttrs(run, module))
    mlirOperationSetAttributeByName(part, mlirIdentifierStr(attr.id), attr.value);
  TFC_FOR_EACH_OP (op, tfcBody(module, 0))
    if (tfcMapHas(&reached, op.ptr))
      mlirBlockAppendOwnedOperation(tfcBody(part, 0), mlirOperationClone(op));
  return part;
}

static void keepIfSmall(TfcRun *run, SeedFile *file, MlirOperation module) {
  intptr_t ops = tfcCollectAll(run, module).count;
  if (ops && ops <= kMaxSeedOps) TFC_PUSH(run->arena, file->modules, module);
  else mlirOperationDestroy(module);
}

static void addSeeds(TfcRun *run, SeedFile *file, MlirStringRef text) {
  MlirModule parsed = mlirModuleCreateParse(run->context, text);
  if (mlirModuleIsNull(parsed)) return;
  MlirOperation module = mlirModuleGetOperation(parsed);
  run->symbols = NULL;
  // An error can only have a location if its op does.
  MlirLocation unknown = mlirLocationUnknownGet(run->context);
  TFC_FOR_EACH (op, tfcCollectAll(run, module))
    if (mlirLocationEqual(tfcLocation(op), unknown))
      mlirOperationSetLocation(op, mlirLocationFileLineColGet(run->context, tfcText(""), 1, 1));
  if (tfcCollectAll(run, module).count > kMaxUnsplitOps)
    TFC_FOR_EACH (function, tfcFunctions(run, module))
      keepIfSmall(run, file, extract(run, module, function));
  keepIfSmall(run, file, module);
}

// Finds NAME=OPTIONS, NAME='OPTIONS' and NAME{OPTIONS} in the text.
static void addOptionsOf(TfcArena *arena, SeedFile *file, const char *text, MlirStringRef name) {
  for (const char *at = strstr(text, name.data); at; at = strstr(at, name.data)) {
    at += name.length;
    if (*at != '=' && *at != '{') continue;
    const char *end = *at++ == '{' ? "}\n" : " \n";
    if (*end == ' ' && (*at == '\'' || *at == '"')) end = *at++ == '"' ? "\"\n" : "'\n";
    TFC_PUSH(arena, file->pipelines,
             tfcFormat(arena, "%s{%.*s}", name.data, (int)strcspn(at, end), at));
  }
}

static SeedFile readSeeds(TfcRun *run, const char *path) {
  SeedFile file = {path};
  const char *text = readFile(run->arena, path).data;
  for (const char *const *name = TFC_NAMES("canonicalize", "cse", "inline", "symbol-dce"); *name;
       ++name)
    TFC_PUSH(run->arena, file.pipelines, tfcText(*name));
  for (intptr_t i = 0, count = tfcGetNumPasses(); i < count; ++i) {
    TFC_PUSH(run->arena, file.pipelines, tfcGetPassName(i));
    addOptionsOf(run->arena, &file, text, tfcGetPassName(i));
  }
  for (const char *part = text; part;) {
    const char *end = strstr(part, "\n// -----");
    addSeeds(run, &file,
             tfcFormat(run->arena, "%.*s", (int)(end ? (size_t)(end - part) : strlen(part)), part));
    part = end ? end + 1 : NULL;
  }
  return file;
}
