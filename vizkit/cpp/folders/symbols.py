"""Symbols that no host file defines, and the stand-ins that let the host link without them."""

import re
from collections.abc import Callable, Iterable

_UNDEFINED = re.compile(r"undefined (?:reference to [`']([\w.$]+)'|symbol: ([\w.$]+))")
_PREFIX = re.compile(r"_Z(?:T[VIS])?(N[KVRO]*)?")
_PART = re.compile(r"[LB]?(\d+)")
_CLASS_TABLE = ("_ZTV", "_ZTI", "_ZTS")
_TABLE_SLOTS = 256
_UNMAPPED = 0x1000


def undefined_in(linker_errors: str) -> list[str]:
    return sorted({first or second for first, second in _UNDEFINED.findall(linker_errors)})


def definition_test(symbol: str) -> Callable[[bytes], bool]:
    """Whether a file's code may define a symbol. The linker has the last word."""
    words = [re.escape(word.encode()) for word in _split(symbol)[0]]
    if symbol.startswith(_CLASS_TABLE) or re.match("[CD][0-2]", _split(symbol)[1]):  # or a constructor or destructor
        definition = re.compile(rb"\b" + words[-1] + rb"::~?\w+\s*\([^;]*?\{")
    else:
        definition = re.compile(rb"\b" + words[-1] + rb"\s*(?:\([^;]*?\)[\s\w]*\{|[=\[{])")
    return lambda code: all(word in code for word in words[-2:]) and bool(definition.search(code))


def _split(symbol: str) -> tuple[list[str], str]:
    """The words of a mangled name, such as its namespace and class, and what follows them."""
    if not (prefix := _PREFIX.match(symbol)):
        return [symbol], ""
    words, at = [], prefix.end()
    while part := _PART.match(symbol, at):
        at = part.end() + int(part[1])
        if not part[0].startswith("B"):  # an ABI tag
            words.append(symbol[part.end() : at])
        if not prefix[1] and not symbol.startswith("B", at):
            break
    return words or [symbol], symbol[at:]


def _is_variable(symbol: str, code: bytes) -> bool:
    if symbol.startswith("_Z"):
        return _split(symbol)[1] in ("", "E")
    return not symbol.startswith("__") and not re.search(re.escape(symbol.encode()) + rb"\s*\(", code)


def traps(symbols: Iterable[str], code: bytes) -> str:
    """C++ that defines each symbol so that using it stops the host. `code` is the host's own text."""
    lines = ['extern "C" void vizkit_missing_symbol(const char*);']
    for number, symbol in enumerate(symbols):
        trap, label = f"trap_{number}", f'__asm__("{symbol}")'
        body = f'{{ vizkit_missing_symbol("{symbol}"); }}'
        if symbol.startswith(_CLASS_TABLE):
            slots = ", ".join([trap] * _TABLE_SLOTS)
            lines.append(f"static void {trap}() {body} void (*table_{number}[])() {label} = {{{slots}}};")
        elif _is_variable(symbol, code):  # any value would be a guess, so reading it crashes
            lines.append(f'__asm__(".globl {symbol}\\n.set {symbol}, {_UNMAPPED}");')
        else:
            lines.append(f"void {trap}() {label}; void {trap}() {body}")
    return "\n".join(lines)
