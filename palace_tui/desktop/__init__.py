"""The programs on the user's desktop: the clipboard and the editor."""
