"""The operators and data types for which ONNX Runtime has a CUDA kernel.

Run this file to record them after an upgrade. That needs onnxruntime-gpu and its libraries.
"""

import json
import re
from pathlib import Path

import onnx
import onnxruntime

RECORD = Path(__file__).with_name("cuda_kernels.json")


def without_kernel(path):
    """Each operator of a graph, with its types, that would fall back to the CPU."""
    known = json.loads(RECORD.read_text())
    assert known["onnxruntime"] == onnxruntime.__version__, f"Run {__file__} again."
    model = onnx.load(path, load_external_data=False)
    assert {(o.domain, o.version) for o in model.opset_import} == {("", known["opset"])}
    graph = model.graph
    described = *graph.input, *graph.value_info, *graph.output
    types = {value.name: value.type.tensor_type.elem_type for value in described}
    types |= {tensor.name: tensor.data_type for tensor in graph.initializer}

    missing = set()
    for node in graph.node:
        schema = onnx.defs.get_schema(node.op_type, known["opset"])
        values = (
            *zip(schema.inputs, node.input, strict=False),
            *zip(schema.outputs, node.output, strict=False),
        )
        needed = {
            (formal.type_str, onnx.TensorProto.DataType.Name(types[name]).lower())
            for formal, name in values
            if name
        }
        if not any(
            all(kind in kernel.get(variable, kind).split() for variable, kind in needed)
            for kernel in known["kernels"].get(node.op_type, [])
        ):
            missing.add((node.op_type, *sorted(needed)))
    return missing


def record(opset):
    kernels = {}
    for kernel in onnxruntime.capi._pybind_state.get_all_opkernel_def():
        name, (first, last) = kernel.op_name, kernel.version_range
        standard = not kernel.domain and onnx.defs.has(name, opset)
        cuda = standard and kernel.provider == "CUDAExecutionProvider"
        if cuda and first <= onnx.defs.get_schema(name, opset).since_version <= last:
            kernels.setdefault(name, []).append({
                variable: " ".join(re.findall(r"(?<!\()tensor\((\w+)", " ".join(kinds)))
                for variable, kinds in kernel.type_constraints.items()
            })  # fmt: skip
    lines = ",\n".join(f'"{name}": {json.dumps(kernels[name])}' for name in sorted(kernels))
    heading = f'"onnxruntime": "{onnxruntime.__version__}", "opset": {opset}'
    RECORD.write_text(f'{{{heading}, "kernels": {{\n{lines}\n}}}}\n')


if __name__ == "__main__":
    from attendo_export.operators import OPSET

    record(OPSET)
