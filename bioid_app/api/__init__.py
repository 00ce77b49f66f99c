"""The REST API, which the app's server carries under /api."""
