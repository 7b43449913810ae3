"""Spring, in Java and Kotlin: controllers, gateways, clients, Thymeleaf and JPA."""
