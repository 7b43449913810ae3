"""Sessions, their activities, and the version of each file that they have seen."""
