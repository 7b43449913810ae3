from palace_core.syntax.language import Language

PRISMA = Language("prisma", "prisma", queries=(), formatted_like="c")
