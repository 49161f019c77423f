// RUN: tfc-opt %s -tf-init-text-file-to-import-test | FileCheck %s --check-prefix=PLACEHOLDER
// RUN: tfc-opt %s -tf-init-text-file-to-import-saved-model-test | FileCheck %s --check-prefix=TOKENS

// Each flag makes up the contents of its own file, and leaves the other.
// PLACEHOLDER: dense<["apple", "banana", "grape"]>
// PLACEHOLDER: "tf.LookupTableImportV2"(%arg0,
// PLACEHOLDER-NEXT: "tf.InitializeTableFromTextFileV2"(%arg1,
// TOKENS: dense<["apple", "banana"]>
// TOKENS: "tf.InitializeTableFromTextFileV2"(%arg0,
// TOKENS-NEXT: "tf.LookupTableImportV2"(%arg1,
!table = tensor<!tf_type.resource>
!name = tensor<!tf_type.string>
func.func @two_tables(%first: !table, %second: !table) {
  %0 = "tf.Const"() {value = dense<"%FILE_PLACEHOLDER"> : !name} : () -> !name
  %1 = "tf.Const"() {value = dense<"tokens.txt"> : !name} : () -> !name
  "tf.InitializeTableFromTextFileV2"(%first, %0) {key_index = -2, value_index = -1} : (!table, !name) -> ()
  "tf.InitializeTableFromTextFileV2"(%second, %1) {key_index = -2, value_index = -1, vocab_size = 2} : (!table, !name) -> ()
  return
}
