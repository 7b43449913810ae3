"""Symfony, with Doctrine, and what it adds to Twig."""
