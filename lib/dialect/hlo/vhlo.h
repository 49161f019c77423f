// The dialect of portable artifacts. It exists only while one is read or written. Its decoder gives
// plain attributes and types, and its encoder takes plain ones in a wrapper.
#pragma once
#include "bridge/shims/bytecode.h"
#include "dialect/hlo/hlo.h"

extern const TfcEncoding tfcVhloEncoding;
extern const TfcAttrSyntax tfcVhloAttrSyntax[];

// Null if an artifact cannot hold it.
MlirAttribute tfcWrapForVhlo(MlirAttribute attr);
MlirType tfcWrapTypeForVhlo(MlirType type);
// An i32 that is written as the enum of custom calls.
MlirAttribute tfcWrapApiVersion(MlirAttribute version);

// The op of stablehlo that one of vhlo stands for, and whether that is its second version.
TfcOpKind tfcKindOfVhloOp(MlirStringRef name, bool *isSecond);
// Whether a version of an op has the attribute of stablehlo at all.
bool tfcVhloHasAttr(TfcOpKind kind, bool isSecond, const char *name);
// Gives a row the attributes of stablehlo's, with the keys of a struct in its place.
void tfcCompleteVhloRow(TfcOpDef *row);
