"""Tying a learning to code, and judging whether that code is still the same.

| Module | Job |
|---|---|
| `places`, `inference` | Making an anchor from a typed location, or from a learning's text |
| `history` | The commits behind a drift |
| `judgement`, `verdicts` | The verdict on a learning; on one anchor |
| `constants` | The constants that anchored code reads, and whether their values have changed |
| `successors` | Where moved code went. `changes.matcher` decides that for symbols |
| `passages` | Finding a block or a range of lines again |
| `surroundings`, `landmarks` | What stood around a passage; recognising code by its text |

All of them read code through `changes.trees`.
"""
