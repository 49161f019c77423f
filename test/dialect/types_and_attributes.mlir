// RUN: tfc-opt %s | tfc-opt | FileCheck %s
// RUN: tfc-opt %s --emit-bytecode | tfc-opt | FileCheck %s

// CHECK: @elements(!tf_type.string, !tf_type.quint16, !tf_type.halfref, !tf_type.resource, !tf_type.resource)
func.func private @elements(!tf_type.string, !tf_type.quint16, !tf_type.halfref, !tf_type.resource, !tf_type.resource_handle)

// CHECK: @subtypes(tensor<!tf_type.variant<tensor<?xf32>, tensor<*x!tf_type.resource<tensor<i1>>>>>)
func.func private @subtypes(tensor<!tf_type.variant<tensor<?xf32>, tensor<*x!tf_type.resource<tensor<i1>>>>>)

// CHECK-LABEL: @attributes
func.func @attributes() {
  // CHECK-NEXT: [#tf_type.shape<>, #tf_type.shape<*>, #tf_type.shape<0x3>, #tf_type.shape<?x2x?>, #tf_type.shape<-1>]
  "tf.Any1"() {a = [#tf_type.shape<>, #tf_type.shape<*>, #tf_type.shape<0x3>, #tf_type.shape<?x2x?>, #tf_type.shape<-1>]} : () -> ()
  // CHECK-NEXT: [#tf_type.func<@m::@f, {k = 1 : i64}>, #tf_type.func<"", {}>, #tf_type.placeholder<"T">]
  "tf.Any2"() {a = [#tf_type.func<@m::@f, {k = 1}>, #tf_type.func<"", {}>, #tf_type.placeholder<"T">]} : () -> ()
  // CHECK-NEXT: [#tf_type.version<producer = 9, min_consumer = 2>, #tf_type.version<producer = 9, min_consumer = 2, bad_consumers = [3, 4]>]
  "tf.Any3"() {a = [#tf_type.version<producer = 9, min_consumer = 2>, #tf_type.version<producer = 9, min_consumer = 2, bad_consumers = [3, 4]>]} : () -> ()
  // CHECK-NEXT: #tf_type.gpu_device_metadata<cc_major = 8, cc_minor = 6>
  "tf.Any4"() {a = #tf_type.gpu_device_metadata<cc_major = 8, cc_minor = 6>} : () -> ()
  // CHECK-NEXT: #tf_type.full_type<product<array<float>, var "T">>
  "tf.Any5"() {a = #tf_type.full_type<product<array<float>, var "T">>} : () -> ()
  // CHECK-NEXT: %cst = "tf.Const"() <{value = #tf_type<tensor_proto : "0x00AB"> : tensor<!tf_type.variant>}>
  %0 = "tf.Const"() {value = #tf_type<tensor_proto : "0x00ab"> : tensor<!tf_type.variant>} : () -> tensor<!tf_type.variant>
  return
}
