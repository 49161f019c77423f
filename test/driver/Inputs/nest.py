"""Prints a module that nests one kind of thing: nest.py KIND DEPTH."""

import sys

kind, depth = sys.argv[1], int(sys.argv[2])
T = "tensor<2x2xbf16>"
if kind == "arrays":
    print(f"module attributes {{tf.a = {'[' * depth}{']' * depth}}} {{}}")
elif kind == "aliases":
    print("#a0 = []", *(f"#a{i + 1} = [#a{i}]" for i in range(depth)), sep="\n")
    print(f"module attributes {{tf.a = #a{depth}}} {{}}")
elif kind == "modules":
    print("module {" * depth + "}" * depth)
elif kind == "minuses":
    print(f"module attributes {{tf.a = affine_map<(d0) -> ({'- ' * depth}d0)>}} {{}}")
elif kind == "remainders":
    print(f"module attributes {{tf.a = affine_set<(d0)[s0] : (d0{' mod s0' * depth} >= 0)>}} {{}}")
elif kind == "ifs":
    for i in range(depth):
        print(f"func.func {'private ' * bool(i)}@f{i}(%p: tensor<i1>) {{",
              f'"tf.If"(%p, %p) {{then_branch = @f{i + 1}, else_branch = @f{depth},',
              "is_stateless = false} : (tensor<i1>, tensor<i1>) -> ()\nreturn }")
    print(f'func.func private @f{depth}(%p: tensor<i1>) {{ "tf.Print"(%p) {{message = ""}}',
          ": (tensor<i1>) -> tensor<i1>\nreturn }")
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
