"""Express, and the servers that declare routes as it does: Koa, Fastify, Hono, Hapi and others."""
