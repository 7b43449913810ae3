"""The actions that work in every view. Each is a function `action_ID` of the view that is shown."""
