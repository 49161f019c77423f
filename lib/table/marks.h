// The attributes that no row declares, and that passes and files read and set on any op.
#pragma once

// On a node.
#define mark_device "device" // Where it runs. Empty lets the runtime choose.
#define mark_class "_class"  // "loc:@node" for each node that it shares a device with.
#define mark_output_shapes "_output_shapes" // The shapes of its results, as a file recorded them.
// On a node that gives a handle: the data types and the shapes of what that stands for.
#define mark_handle_dtypes "_handle_dtypes"
#define mark_handle_shapes "_handle_shapes"
#define mark_is_initialized "_is_initialized" // On a handle: whether its variable has a value yet.
#define mark_gradient_op_type "_gradient_op_type" // The name of its custom gradient.

// On a call or on control flow.
#define mark_noinline "_noinline"                                   // This call stays.
#define mark_read_only_resource_inputs "_read_only_resource_inputs" // Their positions.
#define mark_lower_using_switch_merge "_lower_using_switch_merge"   // The runtime makes it V1.
// The runtime inlines the call, and may then place each op on its own.
#define mark_lower_as_multi_device_function "_lower_as_multi_device_function"
#define mark_cluster_outlined_function_name                                                        \
  "_cluster_outlined_function_name" // The name to give it.

// Compilation and replication.
#define mark_XlaMustCompile "_XlaMustCompile" // From jit_compile.
#define mark_xla_compile_device_type                                                               \
  "_xla_compile_device_type"                      // XLA compiles it for such a device.
#define mark_replication_info "_replication_info" // The name of its cluster.
#define mark_tpu_replicate "_tpu_replicate"       // The older form of the last two, for a TPU.
#define mark_tpu_compilation_status "_tpu_compilation_status" // The cluster that it reports on.
#define mark_pivot_for_cluster "_pivot_for_cluster" // The cluster whose ops all wait for this NoOp.
// It stays on the host, with the other ops of this name.
#define mark_xla_outside_compilation "_xla_outside_compilation"
#define mark_xla_map_outside_compilation                                                           \
  "_xla_map_outside_compilation" // It does so for each shard.
// XLA may pass constants into its branches or its body.
#define mark_xla_propagate_compile_time_consts "_xla_propagate_compile_time_consts"
#define mark_mirrored_variable_indices "_mirrored_variable_indices" // Among a replicate's inputs.
#define mark_dynamic_arg_index "_dynamic_arg_index" // A cluster's inputs that have dynamic shapes.
#define mark_parallel_execution_ids "_parallel_execution_ids" // The replicas and branches it is in.
#define mark_xla_replica_id "_xla_replica_id"                 // The replica of an enqueue op.
#define mark_xla_has_host_transfer "_xla_has_host_transfer"   // It talks to compiled code.
// It helps to send a value to one replica only, from which the TPUs spread it.
#define mark_ici_weight_distribution "_ici_weight_distribution_mlir_bridge_marker"
// On a cluster_func: the sharding of each operand, and of each result.
#define mark_input_sharding_configuration "input_sharding_configuration"
#define mark_output_sharding_configuration "output_sharding_configuration"
#define mark_use_shardy_partitioner "use_shardy_partitioner"
#define mark_num_split "num_split"          // On a tf.Split: how many results it has.
#define mark_producer_name "_producer_name" // Who made the program, for profiles.
// For TensorFlow's old compiler: the name of an op that talks to the host, and the one before it.
#define mark_xla_original_oc_node_name "_xla_original_oc_node_name"
#define mark_xla_token_input_nodes "_xla_token_input_nodes"
// On a function: its clusters are not for the passes on session graphs.
#define mark_skip_island_outlining "_skip_island_outlining"
#define mark_embedding_pipelining "_embedding_pipelining" // Its stage: forward or backward.
#define mark_tpu_embedding_layer "_tpu_embedding_layer"   // Pairs an enqueue with its lookup.
#define mark_tfrt_merge_inter_dependent_streams "tfrt.merge_inter_dependent_streams"
#define mark_tfrt_device "tfrt.device" // What `tf.device` is called after the lowering.
#define mark_op_key "__op_key"         // The number of its kernel in MLRT.
#define mark_tf_mlrt_custom_device "tf_mlrt.custom_device" // Where its results are allocated.
#define mark_tfrt_cost_threshold "tfrt.cost_threshold" // How much work TFRT gives a thread at once.

// On an open tf.XlaCallModule: its function, the attributes of its module, the version to write
// that in, and the name that the function once had.
#define mark_entry_function "_entry_function"
#define mark_stablehlo_module_attrs "_stablehlo_module_attrs"
#define mark_stablehlo_version "_stablehlo_version"
#define mark_original_entry_function "_original_entry_function"
#define mark_tfl_quant_trait "_tfl_quant_trait" // The quantizer has yet to see to the call.
// On a function: it belongs to the module of such a call; it is not to be outlined into one.
#define mark_from_xla_call_module "_from_xla_call_module"
#define mark_no_xla_call_module "_no_xla_call_module"
#define mark_tf_quant_composite_function "tf_quant.composite_function"
#define mark_error_message "error_message" // On `@shape_assertion`.
// On a custom call: the attributes of the mhlo op that it stands for; the tf function that it
// calls.
#define mark_mhlo_attributes "mhlo.attributes"
#define mark_mhlo_backend_config "mhlo.backend_config"
#define mark_mhlo_version "mhlo.version"
#define mark_tf_backend_config "tf.backend_config"

// On a module.
#define mark_jax_uses_shape_polymorphism "jax.uses_shape_polymorphism" // Specialize it before use.
#define mark_tfc_model "tfc.model"     // It holds a whole model, which this describes.
#define mark_tf_versions "tf.versions" // Those of the GraphDef.
#define mark_tf_devices "tf.devices"   // The devices that exist.
#define mark_tf_saved_model_semantics "tf_saved_model.semantics" // It obeys that dialect's rules.
#define mark_tf_saved_model_under_construction "tf_saved_model.under_construction" // Not all yet.
#define mark_tfl_legalize_tfl_variables "tfl._legalize_tfl_variables" // TFLite can hold them all.

// On a function. A file's own attribute `x` is `tf.x` here.
#define mark_tf_entry_function "tf.entry_function" // It is a graph, with these feeds and fetches.
#define mark_input_shapes "_input_shapes"          // The shapes of its parameters.
#define mark_tf_input_shapes "tf._input_shapes"
#define mark_tf_XlaMustCompile "tf._XlaMustCompile"
#define mark_tf_noinline "tf._noinline"                     // Its calls stay.
#define mark_tf_original_func_name "tf._original_func_name" // Its name in the file.
#define mark_ifrt_program_id "tfrt_ifrt_serving.program_id" // It is a program for IFRT.
#define mark_tf_gradient "tf.gradient"                      // The function that is its gradient.
#define mark_tf_api_implements                                                                     \
  "tf.api_implements" // The runtime may swap it for another of the name.
// The two halves of its gradient computation, by name.
#define mark_tf_forward_function_name "tf.forward_function_name"
#define mark_tf_backward_function_name "tf.backward_function_name"
// On the calls that tfc-optimize-for-inference puts into a graph: how much it has frozen in all.
#define mark_tfc_frozen_bytes "_tfc_frozen_bytes"
#define mark_tf_signature_is_stateful "tf.signature.is_stateful" // It has effects.
#define mark_tf_saved_model_exported_names                                                         \
  "tf_saved_model.exported_names" // Users call it by these.
#define mark_tf_saved_model_initializer_type "tf_saved_model.initializer_type" // Restore or init.

// On a parameter or a result.
#define mark_tf_device "tf.device"
#define mark_tf_output_shapes "tf._output_shapes"
#define mark_tf_user_specified_name "tf._user_specified_name" // Its name in Python.
#define mark_tf_composite_device "tf._composite_device"       // A handle with a part on each TPU.
#define mark_mhlo_sharding "mhlo.sharding"
#define mark_mhlo_is_same_data_across_replicas "mhlo.is_same_data_across_replicas"
#define mark_tf_resource_name "tf.resource_name"              // The variable's shared name.
#define mark_tf_aliasing_output "tf.aliasing_output"          // The result that is its new value.
#define mark_resource_arg_unique_id "_resource_arg_unique_id" // Handles alias where it is equal.
#define mark_tf_resource_arg_unique_id "tf._resource_arg_unique_id"
#define mark_tf_saved_model_bound_input "tf_saved_model.bound_input" // The global that it receives.
#define mark_tf_saved_model_index_path "tf_saved_model.index_path"   // Its place in a signature.

// What a .tflite file says beyond the rows of tfl. docs/lite.md has their forms.
#define mark_tfl_schema_version "tfl.schema_version"
#define mark_tfl_description "tfl.description"
#define mark_tfl_metadata "tfl.metadata"
#define mark_tfl_attached_files "tfl.attached_files" // The ZIP archive at its end.
#define mark_tfl_op_versions "tfl.op_versions"       // Those above what the ops need.
#define mark_tfl_tensor_names "tfl.tensor_names"     // What tf.entry_function cannot spell.
#define mark_tfl_default_shape "tfl.default_shape"   // The size that a dynamic input starts with.
#define mark_tfl_quantization "tfl.quantization"     // Scales that fit no quant type.
#define mark_tfl_is_variable "tfl.is_variable"       // Ops overwrite this tensor.
#define mark_tfl_no_data "tfl.no_data"               // This tensor is uninitialised memory.
#define mark_tfl_init "tfl.init"                     // Saves an initializer from symbol-dce.
// Fields of options that are no inherent attributes. They choose a quantized kernel's arithmetic.
#define mark_pot_scale_int16 "pot_scale_int16"
#define mark_quantized_bias_type "quantized_bias_type"
