"""A definition as the names that an operator takes, and in words."""

from vizkit.cpp.folders.definitions import AttributeDefinition, Definition, Implementation, TensorDefinition
from vizkit.launching.folders.dtype_columns import Columns, columns_of, tensors_by_name
from vizkit.launching.plan_text import table
from vizkit.launching.signature import Signature


def signature_of(definition: Definition) -> Signature:
    tensors = tensors_by_name(definition)
    return Signature(
        inputs=tuple(each.name for each in definition.inputs),
        outputs=tuple(each.name for each in definition.outputs),
        optional=tuple(name for name, each in tensors.items() if each.kind == "optional"),
        lists=tuple(name for name, each in tensors.items() if each.kind == "dynamic"),
        attributes={each.name: each.default for each in definition.attributes if not _needs_value(each)},
        required_attributes=tuple(each.name for each in definition.attributes if _needs_value(each)),
        takes_outputs=True,
    )


def describe_signature(operator: str, definition: Definition, implementation: Implementation) -> str:
    columns, value_inputs = columns_of(operator, definition), implementation.value_inputs
    read = [each.name for at, each in enumerate(definition.inputs) if each.value_depend or at in value_inputs]
    in_place = {each.name for each in definition.inputs} & {each.name for each in definition.outputs}

    def row(tensor: TensorDefinition) -> tuple[str, str, str]:
        traits = {"optional": ["optional"], "dynamic": ["a list"]}.get(tensor.kind, [])
        traits += ["in place"] if tensor.name in in_place else []
        traits += ["the host reads its values"] if tensor.name in read else []
        if tensor in definition.outputs and not (
            tensor.name in in_place or tensor.follows or implementation.has_infer_shape
        ):
            traits.append("give its shape, as there is no InferShape")
        return tensor.name, ", ".join(columns.choices(tensor.name)) or "any dtype", "; ".join(traits)

    sections = {
        "Inputs": [row(each) for each in definition.inputs],
        "Outputs": [row(each) for each in definition.outputs],
        "Attributes": [_attribute_row(each) for each in definition.attributes],
    }
    paragraphs = [[title, *table(rows)] for title, rows in sections.items() if rows]
    return "\n\n".join("\n".join(lines) for lines in (*paragraphs, _combinations(columns)) if lines)


def _needs_value(attribute: AttributeDefinition) -> bool:
    return attribute.required and attribute.default is None


def _attribute_row(attribute: AttributeDefinition) -> tuple[str, str, str]:
    kind = attribute.type.replace("list_", "list of ")
    if attribute.default is not None:
        return attribute.name, kind, f"default {attribute.default!r}"
    return attribute.name, kind, "required" if attribute.required else "optional, with no default"


def _combinations(columns: Columns) -> list[str]:
    """A table with a row for each column. Tensors that always agree share an entry; those with no choice have none."""
    groups: dict[tuple[tuple[str, ...], ...], list[str]] = {}
    for name in columns.remaining[0].dtypes:
        dtypes = tuple(column.dtypes[name] for column in columns.remaining)
        if len(set(dtypes)) > 1:
            groups.setdefault(dtypes, []).append(name)
    if len(groups) < 2:
        return [f"These tensors share one dtype: {', '.join(names)}." for names in groups.values() if len(names) > 1]
    rows = [[" or ".join(dtypes) for dtypes in row] for row in dict.fromkeys(zip(*groups, strict=True))]
    heading = [", ".join(names) for names in groups.values()]
    return ["Dtypes that go together", *table([heading, *rows])]
