from palace_core.syntax.language import Language, Numbering


def _is_header(extension: str, text: str) -> bool:
    return extension == "h" and any(f"\n{word} " in f"\n{text}" for word in ("@interface", "@protocol"))


OBJECTIVE_C = Language(
    "objective-c",
    "m mm",
    aliases="objc",
    claims=_is_header,
    grammar="objc",
    formatted_like="c",
    numbering=Numbering("enumerator_list"),
)
