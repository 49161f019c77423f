"""Prints five functions, each of which calls the next 1,500 times."""

T = "tensor<f32>"
for level in range(5):
    step = f"call @f{level + 1}" if level < 4 else '"tf.Sin"'
    print(f"func.func {'private ' * bool(level)}@f{level}(%v0: {T}) -> {T} {{")
    print(*(f"%v{i + 1} = {step}(%v{i}) : ({T}) -> {T}" for i in range(1500)), sep="\n")
    print(f"return %v1500 : {T} }}")
