"""The actions that belong to no one view. Each works on the selection of whichever view is shown."""
