"""The names that a declaration brings into its namespace."""

from vizkit.cpp.source.headings import heading_of
from vizkit.cpp.source.tokens import Declaration, Token, outside_angles, split_commas

_TYPE_KEYWORDS = ("struct", "class", "union", "enum")


def declared_names(declaration: Declaration) -> list[str]:
    """Those of a plain enum's members too. The definition of a class's method has none."""
    words = [token.text for _, token in outside_angles(declaration.head) if token.text != "template"]
    if not words or words[0] == "static_assert" or words[:2] == ["using", "namespace"]:
        return []
    if words[0] in _TYPE_KEYWORDS or (words[0] == "typedef" and words[1] in _TYPE_KEYWORDS and declaration.body):
        return [*type_name(declaration), *_enumerators(words, declaration.body)]
    if heading := heading_of(declaration):
        return [heading.name.text] if heading.qualified_name == declaration.namespace + heading.name.text else []
    names = []
    for declarator in split_commas(declaration.head):
        words = [token.text for _, token in outside_angles(declarator)]
        before_value = words[: words.index("=")] if "=" in words else words
        names += [word for word in before_value if word.isidentifier()][-1:]
    return names


def type_name(declaration: Declaration) -> list[str]:
    """That of a class or an enum, unless it is anonymous."""
    words = [token.text for _, token in outside_angles(declaration.head)]
    after_keywords = [word for word in words if word not in (*_TYPE_KEYWORDS, "template", "typedef")]
    is_type = any(word in _TYPE_KEYWORDS for word in words)
    return [word for word in after_keywords[:1] if is_type and word.isidentifier()]


def _enumerators(words: list[str], body: Token | None) -> list[str]:
    if body is None or "enum" not in words or "class" in words or "struct" in words:
        return []
    after_commas = zip([",", *(token.text for token in body.inside)], body.inside, strict=False)
    return [token.text for before, token in after_commas if before == ","]
