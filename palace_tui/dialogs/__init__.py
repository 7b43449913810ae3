"""What opens above a view: pickers, forms and help."""
