"""axum, with the handlers that utoipa declares for it."""
