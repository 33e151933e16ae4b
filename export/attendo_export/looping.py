"""Makes a traced graph the body of ONNX's Loop operator, which PyTorch cannot emit."""

import onnx_ir as ir

from attendo.core.graphs import Signature


def repeat(model: ir.Model, signature: Signature) -> None:
    """The graph's first output says whether to go on, and the next ones are the carried inputs.

    The rest are stacked, round upon round. Other inputs, and the weights, stay outside the loop.
    """
    body = model.graph
    inputs, weights = list(body.inputs), list(body.initializers.values())
    carried = [value for value in inputs if value.name in signature.carried]
    fixed = [value for value in inputs if value not in carried]
    firsts = [ir.Value(name=value.name, type=value.type, shape=value.shape) for value in carried]
    for value in *carried, *body.outputs:
        value.name = f"round_{value.name}"
    body.initializers.clear()
    body.inputs.clear()
    body.inputs.extend([_scalar("round"), _scalar("going", ir.DataType.BOOL), *carried])

    steps = _scalar("steps")
    going = ir.node("Constant", [], {"value": ir.tensor(True, ir.DataType.BOOL)})
    loop = ir.node(
        "Loop", [steps, *going.outputs, *firsts], {"body": body}, num_outputs=len(signature.outputs)
    )
    for value, name, inner in zip(loop.outputs, signature.outputs, body.outputs[1:], strict=True):
        value.name, value.type = name, inner.type
    model.graph = ir.Graph(
        [steps, *firsts, *fixed],
        loop.outputs,
        nodes=[going, loop],
        initializers=weights,
        opset_imports=body.opset_imports,
        name="loop",
    )


def _scalar(name: str, dtype: ir.DataType = ir.DataType.INT64) -> ir.Value:
    return ir.Value(name=name, type=ir.TensorType(dtype), shape=ir.Shape([]))
