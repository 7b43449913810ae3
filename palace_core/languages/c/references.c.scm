; Read before references.scm.

; In C, a struct does not keep the members of an enum that is declared in it.
(enumerator name: (_) @hoisted)
