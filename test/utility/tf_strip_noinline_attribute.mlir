// RUN: tfc-opt %s -tf-strip-noinline-attribute | FileCheck %s

// CHECK: func @marked() attributes {tf._other = true} {
// CHECK-NEXT: call @marked() {_noinline = true}
func.func @marked() attributes {tf._noinline = true, tf._other = true} {
  call @marked() {_noinline = true} : () -> ()
  return
}
