from palace_core.syntax.references.scoping import Scoping, names

SCOPING = Scoping(
    counts_parameters=True,
    packages=False,
    follows_imports=True,
    exports_imports=True,
    extends=True,
    extends_libraries=True,
    extension_blocks=True,
    calls_through_types=True,
    types_apart=True,
    selves=names("Self"),
    wrappers=names("Box Arc Rc Pin Cow Ref RefMut MutexGuard ManuallyDrop"),
    outcomes=names("Result"),
    element_methods=names("unwrap expect unwrap_or unwrap_or_else unwrap_or_default borrow borrow_mut"),
    same_methods=names(
        """clone cloned to_owned as_ref as_mut as_deref iter iter_mut into_iter filter find rev take next
        first last get get_mut pop lock ok ok_or ok_or_else map_err context with_context"""
    ),
    common=names(
        """and_then as_bytes as_str clear cmp collect contains default drop eq extend flush fmt from insert
        into is_empty is_none is_some len map new push read remove send to_string write"""
    ),
)
