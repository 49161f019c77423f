"""Prints a SavedModel whose one function has 2,000 ops and 2,000 exported names."""

names = ", ".join(f'"name{i}"' for i in range(2000))
print("module attributes {tf_saved_model.semantics} {")
print(f"func.func @f() attributes {{tf_saved_model.exported_names = [{names}]}} {{")
print('"tf.NoOp"() : () -> ()\n' * 2000 + "return\n}\n}")
