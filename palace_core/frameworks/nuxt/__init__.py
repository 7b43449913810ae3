"""Nuxt."""
