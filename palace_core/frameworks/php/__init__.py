"""What PHP's frameworks share: classes that are named in strings and arrays, and dispatched objects."""
