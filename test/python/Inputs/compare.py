"""The comparison's verdicts, on models that are Python functions."""

import contextlib
import io
import itertools
import tempfile
import unittest
from pathlib import Path

import numpy as np
from tfpasses.compare.comparison import Comparison
from tfpasses.compare.inputs import Inputs, read_npz
from tfpasses.compare.model import Input, Outcome, Problem, Signature
from tfpasses.compare.outputs import Tolerance, judge

SAME, NOT_COMPARED, DIFFERENT = Outcome
TOLERANCE = Tolerance(1e-5, 1e-4, False)
FLOATS = Input(np.dtype("float32"), (None, 2))
nan, inf = np.nan, np.inf


def signature(function=lambda x: x, takes=FLOATS, name="x", output="y"):
    return Signature({name: takes}, lambda values: {output: function(values[name])})


def broken(_):
    raise Problem("no kernel")


class Verdicts(unittest.TestCase):
    def check(self, outcome, text, old, new, given=None, chosen=()):
        old, new = ({"s": each} if isinstance(each, Signature) else each for each in (old, new))
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            found = Comparison(Inputs(given or {}, 0, 3, 2), TOLERANCE, 2).run(old, new, chosen)
        self.assertIn(text, printed.getvalue())
        self.assertEqual(found, outcome)

    def test_values(self):
        for outcome, text, old, new in (
                (SAME, "difference 0.05, relative 5e-05", [1000., 0.], [1000.05, 0.]),
                (DIFFERENT, "1 of 2 values differ", [1000., 1.], [1000.2, 1.]),
                (SAME, "relative inf", [0.], [1e-6]),
                (SAME, "difference 0,", [inf, -inf], [inf, -inf]),
                (DIFFERENT, "difference inf", [inf], [-inf]),
                (DIFFERENT, "difference inf", [inf], [1.]),
                (DIFFERENT, "0 in OLD, 1 in NEW", [1.], [nan]),
                (DIFFERENT, "1 in OLD, 1 in NEW", [nan, 1.], [nan, 2.]),
                (NOT_COMPARED, "--equal-nan", [nan, 1.], [nan, 1.]),
                (NOT_COMPARED, "empty", [], []),
                (DIFFERENT, "difference 1,", [2**62], [2**62 + 1]),
                (DIFFERENT, "difference 255,", np.int8(-128), np.int8(127)),
                (DIFFERENT, "difference 1,", [True], [False]),
                (DIFFERENT, "difference 2,", [1j], [-1j]),
                (SAME, "exactly", np.array([b"a"], object), np.array([b"a"], object)),
                (DIFFERENT, "exactly", np.array([b"a"], object), np.array([b"a\0"], object)),
                (DIFFERENT, "NEW gives float64[1,1]", [1.], [[1.]]),
                (DIFFERENT, "NEW gives float32[]", 1., np.float32(1))):
            with self.subTest(old=old, new=new):
                found, said = judge(np.asarray(old), np.asarray(new), TOLERANCE)
                self.assertEqual(found, outcome)
                self.assertIn(text, said)
        self.assertEqual(judge(np.array(nan), np.array(nan), Tolerance(0, 0, True))[0], SAME)

    def test_interfaces(self):
        same, integers = signature(), Input(np.dtype("int32"), (None, 2))
        self.check(SAME, "latency: OLD", same, same)
        self.check(DIFFERENT, "only OLD has it", {"s": same, "t": same}, same)
        self.check(DIFFERENT, "only NEW has it", same, {"s": same, "t": same})
        self.check(SAME, "signatures: 1 same", same, {"s": same, "t": same}, chosen=["s"])
        self.check(DIFFERENT, "y float32[3,2]: different: only OLD", same, signature(output="z"))
        self.check(DIFFERENT, "only OLD has the input 'x'", same, signature(name="z"))
        self.check(DIFFERENT, "int32 in NEW", same, signature(takes=integers))
        self.check(NOT_COMPARED, "no outputs", *[Signature({}, lambda _: {})] * 2)
        self.assertRaisesRegex(Problem, "no signatures", self.check, SAME, "", {}, {})
        self.assertRaisesRegex(Problem, "have: s", self.check, SAME, "", same, same, chosen=["t"])

    def test_failures(self):
        self.check(NOT_COMPARED, "OLD does not run", signature(broken), signature())
        self.check(DIFFERENT, "NEW fails: no kernel", signature(), signature(broken))
        self.check(DIFFERENT, "1 not compared, 1 different",
                   {"s": signature(broken), "t": signature()},
                   {"s": signature(), "t": signature(np.negative)})

    def test_state(self):
        def counter(step):
            calls = itertools.count(0, step)
            return signature(lambda x: x + next(calls))

        self.check(SAME, "1 same", counter(1), counter(1))
        self.check(DIFFERENT, "run 3 do not agree", counter(1), counter(0))
        self.check(DIFFERENT, "differs from itself", counter(1), signature(np.negative))

    def test_inputs(self):
        def taking(*wanted):
            return [signature(takes=Input(np.dtype(wanted[0]), *wanted[1:]))] * 2

        self.check(SAME, "int64[3]: seeded, from 0 to 1", *taking("int64", (None,)))
        self.check(NOT_COMPARED, "takes strings", *taking(object, ()))
        self.check(NOT_COMPARED, "no known rank", *taking("float32", None))
        self.check(NOT_COMPARED, "sparse", *taking("int64", (2,), True))
        self.check(SAME, "string[1]: from --inputs", *taking(object, None), {"x": np.array(["a"])})
        self.check(SAME, "float32[5]", *taking("float32", None),
                   {"x": np.ones(4), "s/x": np.ones(5)})
        self.check(NOT_COMPARED, "takes [2], and", *taking("int8", (2,)), {"x": np.array([1])})
        for value in (300, 1.5, "1"):
            self.check(NOT_COMPARED, "do not fit", *taking("int8", ()), {"x": np.array(value)})
        with self.assertRaisesRegex(Problem, "'z', which is no input"):
            self.check(SAME, "", signature(), signature(), {"z": np.ones(1)})

    def test_seeds(self):
        def drawn(seed, name):
            return Inputs({}, seed, 3, 2).value("s", name, FLOATS)[0].tolist()

        self.assertEqual(drawn(0, "x"), drawn(0, "x"))
        self.assertNotIn(drawn(0, "x"), (drawn(1, "x"), drawn(0, "y")))

    def test_files(self):
        with tempfile.TemporaryDirectory() as scratch:
            path = str(Path(scratch, "inputs.npz"))
            self.assertRaisesRegex(Problem, "cannot read", read_npz, path)
            np.savez(path, **{"s/x": [1, 2]})
            self.assertEqual(read_npz(path)["s/x"].tolist(), [1, 2])
            np.savez(path, x=np.array([None]))
            self.assertRaisesRegex(Problem, "pickle", read_npz, path)
            Path(path).write_text("text")
            self.assertRaisesRegex(Problem, "no .npz file", read_npz, path)


unittest.main()
