from palace_core.syntax.references.scoping import Scoping, names

SCOPING = Scoping(
    counts_parameters=True,
    implicit_self=True,
    reopens=True,
    dynamic=True,
    mixins_first=True,
    catch_alls=names("method_missing"),
    constructors=names("initialize"),
    common=names(
        "call count each empty? fetch find first id include? key? length map name new size to_h to_s"
    ),
    name_of=lambda text: text.removeprefix(":"),
)
