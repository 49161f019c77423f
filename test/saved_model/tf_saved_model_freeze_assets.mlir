// RUN: tfc-opt %s -tf-saved-model-freeze-assets | FileCheck %s -DDIR=
// RUN: tfc-opt %s -tf-saved-model-freeze-assets=saved-model-dir=models/1/ | FileCheck %s -DDIR=models/1/

!text = tensor<!tf_type.string>
module attributes {tf_saved_model.semantics} {
  // CHECK: "tf_saved_model.asset"
  "tf_saved_model.asset"() {sym_name = "words", filename = "assets/words.txt"} : () -> ()
  // CHECK-LABEL: func @fill()
  // CHECK-NEXT: %[[PATH:.*]] = "tf.Const"() <{value = dense<"[[DIR]]assets/words.txt"> : tensor<1x!tf_type.string>}>
  // CHECK: "tf.InitializeTableFromTextFileV2"(%0, %[[PATH]]) {{.*}}offset = 3 {{.*}}device = "/CPU:0"
  func.func @fill(%path: !text {tf_saved_model.bound_input = @words}) attributes {tf_saved_model.exported_names = ["fill"]} {
    %0 = "tf.HashTableV2"() {key_dtype = !tf_type.string, value_dtype = i64} : () -> tensor<!tf_type.resource>
    "tf.InitializeTableFromTextFileV2"(%0, %path) {key_index = -2, value_index = -1, offset = 3, device = "/CPU:0"} : (tensor<!tf_type.resource>, !text) -> ()
    return
  }
  // CHECK-LABEL: func @another_user(%arg0
  // CHECK-NEXT: "tf.PrintV2"(%arg0)
  func.func @another_user(%path: !text {tf_saved_model.bound_input = @words}) attributes {tf_saved_model.exported_names = ["print"]} {
    "tf.PrintV2"(%path) : (!text) -> ()
    return
  }
}
