from palace_core.syntax.language import Dialect, Language

_DIALECT = Dialect(line_comments=(b"#", b"//"), shallow=True)
TERRAFORM = Language("terraform", "tf tofu tfvars hcl", grammar="hcl", dialect=_DIALECT)
