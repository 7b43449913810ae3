"""What JavaScript's frameworks share: packages, modules and object literals."""
