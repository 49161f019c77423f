"""Instances of the fused cells and layers of recurrent networks."""

from instances import Dice, Op, draws, ints, ones, op


@draws("""LSTMBlockCell LSTMBlockCellGrad BlockLSTM BlockLSTMV2 BlockLSTMGrad BlockLSTMGradV2""")
def lstm(d: Dice, name: str) -> Op:
    steps, batch, width, cells = d.sizes(4)
    time = [steps] * name.startswith("Block")
    state, peephole = ones([batch, cells]), ones([cells])
    operands = [ints(steps, "int64")] * len(time) + [
        ones([*time, batch, width]), state, state, ones([width + cells, 4 * cells]), peephole,
        peephole, peephole, ones([4 * cells])]
    if "Grad" in name:
        operands += [ones([*time, batch, cells])] * (8 + len(time))
    return op(name, *operands, use_peephole=d.flip())


@draws("GRUBlockCell GRUBlockCellGrad")
def gru(d: Dice, name: str) -> Op:
    batch, width, cells = d.sizes(3)
    state = ones([batch, cells])
    return op(name, ones([batch, width]), state, ones([width + cells, 2 * cells]),
              ones([width + cells, cells]), ones([2 * cells]), ones([cells]),
              *[state] * (4 if "Grad" in name else 0))


@draws("CudnnRNN CudnnRNNV2 CudnnRNNV3 CudnnRNNBackprop CudnnRNNBackpropV2 CudnnRNNBackpropV3")
def cudnn(d: Dice, name: str) -> Op:
    steps, batch, width, cells, layers = d.sizes(5)
    directions = d.randint(1, 2)
    state, output = ones([layers * directions, batch, cells]), ones([steps, batch, cells])
    operands = [ones([steps, batch, width]), state, state, ones([9])]
    operands += [ints([steps] * batch)] * name.endswith("V3")
    if "Backprop" in name:
        operands += [output, state, state] * 2 + [ones([9])] + [ones([9], "int8")] * ("V" in name)
    return op(name, *operands, rnn_mode=d.choice(["lstm", "gru"]),
              direction="bidirectional" if directions == 2 else "unidirectional")
