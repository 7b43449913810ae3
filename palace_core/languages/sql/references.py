from palace_core.syntax.references.scoping import Scoping

SCOPING = Scoping(queries=(), word=r'"\w+"|[^\W\d]\w*')
