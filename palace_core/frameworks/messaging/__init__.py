"""Events, commands and jobs in Java, Kotlin and C#."""
