"""Prints a module that nests one kind of thing: nest.py KIND DEPTH."""

import sys

kind, depth = sys.argv[1], int(sys.argv[2])
T = "tensor<2x2xbf16>"
if kind == "arrays":
    print(f"module attributes {{tf.a = {'[' * depth}{']' * depth}}} {{}}")
elif kind == "aliases":
    print("#a0 = []", *(f"#a{i + 1} = [#a{i}]" for i in range(depth)), sep="\n")
    print(f"module attributes {{tf.a = #a{depth}}} {{}}")
elif kind == "quoted":
    print(f'// {"(" * depth}\nmodule attributes {{tf.a = "\\"{"[" * depth}"}} {{}}')
else:
    opening, closing = {
        "clusters": ('%r{i} = "tf_device.cluster"() ({{',
                     f"tf_device.return %r{{j}} : {T} }}}}) : () -> {T}"),
        "branches": ('%r{i} = "tf.IfRegion"(%p) ({{',
                     f'"tf.Yield"(%r{{j}}) : ({T}) -> () }}}}, {{{{ "tf.Yield"(%x) : ({T}) -> () '
                     f"}}}}) {{{{is_stateless = false}}}} : (tensor<i1>) -> {T}"),
        "graphs": ("%r{i} = tf_executor.graph {{ %i{i}:2 = tf_executor.island {{",
                   f"tf_executor.yield %r{{j}} : {T} }}}} tf_executor.fetch %i{{i}}#0 : {T} }}}}"),
    }[kind]
    print(f"func.func @main(%x: {T}, %p: tensor<i1>) -> {T}")
    print("attributes {tf.entry_function = {}} {")
    print(*(opening.format(i=i) for i in range(depth)), sep="\n")
    print(f'%r{depth} = "tf.Einsum"(%x, %x) {{equation = "ij,jk->ki"}} : ({T}, {T}) -> {T}')
    print(*(closing.format(i=i, j=i + 1) for i in reversed(range(depth))), sep="\n")
    print(f"return %r0 : {T} }}")
