"""The templates of Go: text/template and html/template."""
