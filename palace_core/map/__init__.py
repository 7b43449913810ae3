"""The map: what a newcomer asks first, and then the rooms and how they depend on each other.

`rooms` makes the map, and `orientation` its opening. `commands` finds how to run and test the project.
"""
