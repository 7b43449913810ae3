from palace_core.syntax.references.scoping import Scoping, names

SCOPING = Scoping(
    follows_imports=True,
    implicit_self=True,
    reopens=True,
    extends=True,
    extends_libraries=True,
    requires_new=True,
    implicit_conversions=True,
    own_constructor="this",
    parent_constructor="base",
    types_apart=True,
    overloads=True,
    checks_arity=True,
    annotation_suffix="Attribute",
    anything=names("dynamic"),
    wrappers=names("Task ValueTask Nullable"),
    element_methods=names(
        "First FirstOrDefault FirstAsync FirstOrDefaultAsync Single SingleOrDefault Last Find FindAsync"
    ),
    same_methods=names(
        "Where OrderBy OrderByDescending Skip Take Include ToList ToListAsync ToArray ConfigureAwait"
    ),
    common=names(
        """Add Any Clear Close Contains Count Dispose Equals Get GetHashCode GetType Id Invoke Key Length
        Message Name Read Remove Select ToString TryGetValue Value Write"""
    ),
)
