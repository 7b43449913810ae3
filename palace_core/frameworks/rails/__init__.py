"""Ruby on Rails, with Devise and Sidekiq."""
