"""What someone needs in order to start: context packs for a task, and briefings for a session.

`packs` makes a pack. It gets leads from `task` (a goal, with `neighbours` from the graph), `leads` (a
playbook or a tour) and `changes` (a diff), has `passages` cut the code, and
lets `fitting` spend the budget. `markdown` is the form that the budget measures, and `stored` the JSON file.
`briefing` is for sessions.
"""
