"""Lombok, which generates Java's getters, setters and builders."""
