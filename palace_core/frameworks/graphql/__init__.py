"""GraphQL: schemas, operations and resolvers."""
