"""One folder for each framework. `palace_core.plugins` finds them, and no other code names one."""
