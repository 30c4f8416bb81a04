"""Which build of a folder's kernel a tiling key stands for, if the vendor's build makes one."""

from collections.abc import Iterable
from pathlib import Path

from vizkit.cpp.folders.definitions import Description
from vizkit.cpp.folders.template_keys import KeyDeclaration
from vizkit.cpp.program import Program
from vizkit.errors import InputError

_MOST_LISTED = 12


class LackedKeyError(InputError):
    """Its message says what the kernel has instead, and follows a sentence that names the key."""


def declaration_for(program: Program, description: Description) -> KeyDeclaration | None:
    """The ASCENDC_TPL_ARGS_DECL by which a key gives the entry's template arguments. None if it has none."""
    if not program.template:
        return None
    declared, files = list(description.key_declarations.values()), {path.resolve() for path in program.users_files}
    included = [each for each in declared if each.place and Path(each.place.file).resolve() in files]
    fitting = [each for each in included or declared if len(each.parameters) == len(program.template)]
    if found := fitting or included:
        return found[0]
    if all(each.default for each in program.template):
        return None
    raise InputError(
        f"{program.name} is a template, and no ASCENDC_TPL_ARGS_DECL says how a tiling key gives its arguments. "
        f"Declare them in a header that {program.path.name} includes."
    )


def check_key(program: Program, declaration: KeyDeclaration | None, key: int) -> tuple[str, ...]:
    """Raise LackedKeyError, or return any notes."""
    if declaration is not None:
        _check_instance(declaration, key)
    elif program.tested_keys and key not in program.tested_keys:
        raise LackedKeyError(
            f"{program.path.name} has no TILING_KEY_IS({key}). The vendor's build makes a kernel only for the keys "
            f"that are named so, and none for an else. With these dtypes they are {_listed(program.tested_keys)}."
        )
    elif key and not program.reads_key:
        return (
            f"The key is {key}, but {program.path.name} tests none, so the vendor's build makes it for key 0 alone. "
            "It runs here; on a device the launch may find no kernel.",
        )
    return ()


def _check_instance(declaration: KeyDeclaration, key: int) -> None:
    try:
        values = declaration.decode(key)
    except InputError as error:
        raise LackedKeyError(str(error)) from None
    if not declaration.is_selected(key):
        arguments = ", ".join(f"{name} = {value}" for name, value in values.items())
        raise LackedKeyError(
            f"It stands for {arguments}, which {declaration.place} declares. But ASCENDC_TPL_SEL does not list that "
            "instance, so the vendor's build does not make it."
        )


def _listed(keys: Iterable[int]) -> str:
    ordered = sorted(keys)
    more = f" and {len(ordered) - _MOST_LISTED} more" if len(ordered) > _MOST_LISTED else ""
    return ", ".join(map(str, ordered[:_MOST_LISTED])) + more
