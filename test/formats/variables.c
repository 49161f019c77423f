// Prints variables of a SavedModel as tfcModelReadVariable gives them: test-variables MODEL NAME...
//
// RUN: test-variables %S/Inputs/objects count words flags half | FileCheck %s --check-prefix=TYPES
// TYPES: dense<7> : tensor<i32>
// TYPES-NEXT: dense<["a", "", "\FF\00"]> : tensor<3x!tf_type.string>
// TYPES-NEXT: dense<[true, false]> : tensor<2xi1>
// TYPES-NEXT: dense<[1.500000e+00, -2.000000e+00]> : tensor<2xbf16>
//
// RUN: test-variables %S/Inputs/session steps w/part_0 w/part_1 | FileCheck %s --check-prefix=PARTS
// PARTS: dense<3> : tensor<i32>
// PARTS-NEXT{LITERAL}: dense<[[0.000000e+00, 1.000000e+00], [4.000000e+00, 5.000000e+00]]>
// PARTS-NEXT{LITERAL}: dense<[[2.000000e+00, 3.000000e+00], [6.000000e+00, 7.000000e+00]]>
#include "tfpasses/tfpasses.h"

#include "support/text.h"

#include <stdio.h>

static void print(MlirStringRef piece, void *unused) {
  (void)unused;
  printf("%.*s", TFC_FMT(piece));
}

int main(int argc, char **argv) {
  if (argc < 2) return 2;
  MlirContext context = mlirContextCreateWithThreading(false);
  TfcModel model = tfcModelRead(context, tfcText(argv[1]), NULL);
  bool succeeded = model.ptr;
  for (int i = 2; succeeded && i < argc; ++i) {
    MlirAttribute value = tfcModelReadVariable(model, 0, tfcText(argv[i]));
    succeeded = value.ptr;
    if (succeeded) mlirAttributePrint(value, print, NULL);
    printf("\n");
  }
  tfcModelDestroy(model);
  mlirContextDestroy(context);
  return !succeeded;
}
