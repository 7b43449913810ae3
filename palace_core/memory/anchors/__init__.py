"""Tying a learning to code, and judging whether that code is still the same.

| Module | Job |
|---|---|
| `resolving`, `inference` | Making an anchor from a typed location, or from a learning's text |
| `history` | The commits behind a drift, and those that touched a location |
| `judgement`, `verdicts` | The verdict on a learning; on one anchor |
| `following`, `successors` | Where moved code went; scoring what edited code may have become |
| `passages` | Finding a block or a range of lines again |
| `setting`, `similarity` | What stood around the code; cheap measures of likeness |
| `working_tree` | Today's files, through which all of these read |
"""
