// RUN: rm -rf %t && mkdir -p %t/assets
// RUN: printf 'red\r\ngreen\r\nblue\r\n' > %t/assets/colors.txt
// RUN: printf 'red\n\nblue\n' > %t/assets/gap.txt
// RUN: tfc-opt %s -tf-init-text-file-to-import=tf-saved-model-dir=%t -split-input-file -verify-diagnostics | FileCheck %s

!Table = tensor<!tf_type.resource>
!Name = tensor<!tf_type.string>

// CHECK-LABEL: func @whole_lines
func.func @whole_lines(%table: !Table) {
  %file = "tf.Const"() {value = dense<"elsewhere/colors.txt"> : !Name} : () -> !Name
  // CHECK-DAG: %[[KEYS:.*]] = arith.constant dense<["red", "green"]>
  // CHECK-DAG: %[[NUMBERS:.*]] = arith.constant dense<[5, 6]>
  // CHECK: "tf.LookupTableImportV2"(%arg0, %[[KEYS]], %[[NUMBERS]])
  "tf.InitializeTableFromTextFileV2"(%table, %file) {key_index = -2, value_index = -1, vocab_size = 2, offset = 5} : (!Table, !Name) -> ()
  // CHECK-NEXT: "tf.InitializeTableFromTextFileV2"{{.*}}key_index = 0
  "tf.InitializeTableFromTextFileV2"(%table, %file) {key_index = 0, value_index = -1} : (!Table, !Name) -> ()
  return
}

// -----

!Table = tensor<!tf_type.resource>
!Name = tensor<!tf_type.string>

func.func @bad_files(%table: !Table) {
  %missing = "tf.Const"() {value = dense<"missing.txt"> : !Name} : () -> !Name
  // expected-error @+1 {{failed to open vocabulary file}}
  "tf.InitializeTableFromTextFileV2"(%table, %missing) {key_index = -2, value_index = -1} : (!Table, !Name) -> ()
  %gap = "tf.Const"() {value = dense<"gap.txt"> : !Name} : () -> !Name
  // expected-error @+1 {{line 2 of the vocabulary file is empty}}
  "tf.InitializeTableFromTextFileV2"(%table, %gap) {key_index = -2, value_index = -1} : (!Table, !Name) -> ()
  %short = "tf.Const"() {value = dense<"colors.txt"> : !Name} : () -> !Name
  // expected-error @+1 {{vocab_size is 4, but the vocabulary file has 3 lines}}
  "tf.InitializeTableFromTextFileV2"(%table, %short) {key_index = -2, value_index = -1, vocab_size = 4} : (!Table, !Name) -> ()
  return
}
