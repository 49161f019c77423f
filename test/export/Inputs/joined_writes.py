"""Prints a graph in which one tf.NoOp stands between two groups of so many unknown ops."""

import sys

count = int(sys.argv[1])
print("func.func @main() {\ntf_executor.graph {")
for i in range(count):
    print(f'%a{i} = tf_executor.island wraps "tf.Write"() : () -> ()')
earlier = ", ".join(f"%a{i}" for i in range(count))
print(f'%join = tf_executor.island({earlier}) wraps "tf.NoOp"() : () -> ()')
for i in range(count):
    print(f'%b{i} = tf_executor.island(%join) wraps "tf.Write"() : () -> ()')
print("tf_executor.fetch\n}\nreturn\n}")
